#include "cli/case_options.hpp"

#include <fmt/core.h>

#include "suppress/suppression_file.hpp"

namespace clcheck {

RunSettings CaseOptions::settings() const {
    return {.checks = checks.checks,
            .strict = checks.strict,
            .suppressions = readSuppressions({checks.suppressionFiles.begin(), checks.suppressionFiles.end()}),
            .timeoutSeconds = timeoutSeconds,
            .detail = reports.needPictures() ? OutputDetail::Pictures : OutputDetail::Summary};
}

std::vector<std::string> CaseOptions::replayOptions(const DeviceChoice& chosen) const {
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
    command.option("--set", "PARAM=VALUE", "Give a param this value; may be repeated", [&](const std::string& text) {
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

}  // namespace clcheck
