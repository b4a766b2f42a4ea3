#include "tools/cli/case_options.hpp"

#include <fmt/core.h>

#include <sstream>

#include "diagnose/suppress/suppression_file.hpp"

namespace clcheck {

RunSettings CaseOptions::settings() const {
    return {.checks = checks.checks,
            .strict = checks.strict,
            .suppressions = readSuppressions({checks.suppressionFiles.begin(), checks.suppressionFiles.end()}),
            .timeoutSeconds = timeoutSeconds,
            .detail = reports.outputDetail(),
            .countsLines = !reports.coverage.empty()};
}

std::vector<std::string> CaseOptions::reproduceOptions(const DeviceChoice& chosen) const {
    std::vector<std::string> words;
    if (!device.empty()) {
        words.insert(words.end(), {"--device", device == "all" ? std::to_string(chosen.index) : device});
    }
    if (checks.checks != CheckSet{}) {
        words.insert(words.end(), {"--checks", formatChecks(checks.checks)});
    }
    if (checks.strict) {
        words.emplace_back("--strict");
    }
    for (const auto& file : checks.suppressionFiles) {
        words.insert(words.end(), {"--suppressions", file});
    }
    if (timeoutSeconds) {
        words.insert(words.end(), {"--timeout", fmt::format("{}", *timeoutSeconds)});
    }
    return words;
}

void addCaseOptions(Command& command, CaseOptions& options) {
    command.option("--variant", "NAME", "Take only this variant; may be repeated", options.selection.variants);
    command.option("--set", "PARAM=VALUE", "Give a param, or args.NAME, this value; may be repeated",
                   [&](const std::string& text) {
                       const std::size_t sign = text.find('=');
                       if (sign == 0 || sign == std::string::npos || sign + 1 == text.size()) {
                           throw Error(fmt::format("'{}' is not of the form PARAM=VALUE", text));
                       }
                       options.selection.overrides.params[text.substr(0, sign)] = text.substr(sign + 1);
                   });
    addDeviceOption(command, options.device);
    addCheckOptions(command, options.checks);
    command.option("--timeout", "SECONDS", "Limit for each launch and for the reference (default: the case's, or 60)",
                   [&](const std::string& text) { options.timeoutSeconds = parseSeconds(text); });
    command.option("-j,--jobs", "N", "Run this many at once (default: one per core); 1 gives the truest timings",
                   [&](const std::string& text) { options.workers = parseWholeNumber(text, 1); });
    addReportOptions(command, options.reports);
}

void addInputOptions(Command& command, Overrides& overrides) {
    command.option("--seed", "N", "Seed of the generated inputs (default: the case's, or 1)",
                   [&](const std::string& text) { overrides.seed = parseWholeNumber(text); });
    command.option("--local", "X[,Y[,Z]]", "Launch with this group size",
                   [&](const std::string& text) { overrides.local = parseNumberList(text, 1); });
    command.flag("--refill", "Generate other contents for the buffers that have 'refill'", overrides.refill);
    command.flag("--edges", "Fill random inputs with edge values", overrides.edges);
    command.option("--put", "BUFFER[INDEX]=NUMBERS", "Change a buffer's contents from this number on; may be repeated",
                   [&](const std::string& text) { parsePatchOption(text, overrides.patches); });
    command.flag("--ignore-expected", "Do not compare with 'expected', which fits only the case's own input",
                 overrides.ignoreExpected);
}

Shape parseNumberList(const std::string& text, std::uint64_t least) {
    Shape numbers;
    std::istringstream parts(text);
    for (std::string part; std::getline(parts >> std::ws, part, ',');) {
        numbers.push_back(parseWholeNumber(part, least));
    }
    return numbers;
}

std::filesystem::path onlyCaseFile(std::string_view commandName, const std::string& path) {
    const auto paths = findCaseFiles({path});
    if (paths.size() != 1) {
        throw Error(fmt::format("{} takes one case, and {} holds {}", commandName, path, paths.size()));
    }
    return paths.front();
}

}  // namespace clcheck
