#include "tools/cli/case_options.hpp"

#include <fmt/core.h>

#include <sstream>

#include "core/support/console.hpp"
#include "core/support/shell_word.hpp"
#include "diagnose/suppress/suppression_file.hpp"
#include "reports/diagnostic_text.hpp"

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

void addKernelOptions(Command& command, KernelChoice& choice) {
    command.option("--kernel", "NAME", "Of a .cl file, take only this kernel (default: each)", choice.kernel);
    command.option("--options", "TEXT", "Build options that a .cl file needs, such as \"-DTILE=16\"", choice.options);
}

std::vector<CaseFile> openCases(const std::filesystem::path& path, const KernelChoice& choice, bool tells) {
    if (!isKernelSource(path)) {
        if (!choice.kernel.empty() || !choice.options.empty()) {
            throw Error(fmt::format("--kernel and --options are for a .cl file; {} is a case, which states its own",
                                    path.string()));
        }
        return {CaseFile(path)};
    }
    const KernelFile file(path, choice, path.parent_path());
    std::vector<CaseFile> cases;
    for (const auto& [name, request] : file.cases) {
        std::vector<std::string> options;
        if (name != path.stem() || file.cases.size() > 1 || !choice.kernel.empty()) {
            options = {"--kernel", request.kernel.name};
        }
        options.insert(options.end(), choice.options.empty() ? 0 : 1, "--options=" + choice.options);
        const CaseSkeleton skeleton = caseSkeleton(request);
        cases.emplace_back(path, "title = \"With guessed sizes and contents\"\n" + skeleton.text, name, options);
        if (tells && file.buildError.empty()) {
            printTo(stdout, "Guessed for `{}`:\n  {}\n\n", request.kernel.name, hanging(skeleton.guesses, 2));
        }
    }
    if (tells) {
        printTo(
            stdout, "{}\n\n",
            file.buildError.empty()
                ? fmt::format("--set changes a size; `clcheck init {}` writes these guesses into a case to correct.",
                              shellPath(path))
                : "If the source needs macros, give them with --options.");
    }
    return cases;
}

CaseFile openOnlyCase(std::string_view commandName, const std::string& path, const KernelChoice& choice) {
    const auto paths = findCaseFiles({path}, true);
    if (paths.size() != 1) {
        throw Error(fmt::format("{} takes one case, and {} holds {}", commandName, path, paths.size()));
    }
    if (const std::size_t count = isKernelSource(path) ? KernelFile(path, choice, {}).cases.size() : 1; count > 1) {
        throw Error(
            fmt::format("{} takes one kernel, and {} holds {}; choose one with --kernel", commandName, path, count));
    }
    return openCases(paths.front(), choice).front();
}

}  // namespace clcheck
