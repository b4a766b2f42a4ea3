#include "driver/builds/build_log.hpp"

#include <cstdio>
#include <filesystem>
#include <optional>
#include <sstream>

namespace clcheck {
namespace {

std::string_view withoutPrefix(std::string_view text, std::string_view prefix) {
    return text.starts_with(prefix) ? text.substr(prefix.size()) : text;
}

/// PoCL writes "error: FILE:3:7: text", with "<Spelling=...>" after a place in a macro; most others
/// "FILE:3:7: error: text".
std::optional<Finding> errorInLogLine(const std::string& line) {
    if (line.find("error: ") == std::string::npos) {
        return std::nullopt;
    }
    const std::string rest(withoutPrefix(line, "error: "));
    for (std::size_t colon = rest.find(':'); colon != std::string::npos; colon = rest.find(':', colon + 1)) {
        Location location{rest.substr(0, colon)};
        const std::size_t end = rest.find(": ", colon);
        if (end != std::string::npos && std::sscanf(&rest[colon], ":%u:%u", &location.line, &location.column) == 2) {
            const auto text = withoutPrefix(withoutPrefix(std::string_view(rest).substr(end + 2), "fatal "), "error: ");
            return findingOf(Rule::BuildError, location, std::string(text));
        }
    }
    return std::nullopt;
}

}  // namespace

std::vector<Finding> findingsInBuildLog(const std::string& log, const std::string& mainSource,
                                        const std::map<std::string, std::string>& files) {
    std::vector<Finding> findings;
    std::istringstream lines(log);
    for (std::string line; std::getline(lines, line);) {
        if (auto finding = errorInLogLine(line)) {
            const auto driversName = std::filesystem::path(finding->location.file).filename();
            finding->location.file = mainSource;
            for (const auto& file : files) {
                if (std::filesystem::path(file.first).filename() == driversName) {
                    finding->location.file = file.first;
                }
            }
            findings.push_back(*finding);
        }
    }
    if (findings.empty()) {
        const std::string said = log.substr(0, std::min<std::size_t>(log.find_last_not_of(" \n") + 1, 4000));
        findings.push_back(findingOf(Rule::BuildError, {mainSource}, "the driver did not build the program: " + said));
    }
    return findings;
}

}  // namespace clcheck
