#include "reports/sarif_parts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "reports/kind_guide.hpp"
#include "reports/printable.hpp"
#include "reports/source_paths.hpp"

namespace clcheck {
namespace {

std::string percentEncoded(std::string_view path) {
    constexpr std::string_view unreserved = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~/";
    std::string uri;
    for (const char character : path) {
        const bool isPlain = unreserved.find(character) != std::string_view::npos;
        uri += isPlain ? std::string(1, character) : fmt::format("%{:02X}", static_cast<unsigned char>(character));
    }
    return uri;
}

SarifJson artifactLocationOf(const std::string& file, const RunResult& run) {
    const auto path = absoluteSourcePath(run, file);
    const std::string relative = path.lexically_relative(repositoryRootOf(run));
    if (relative.empty() || relative.starts_with("../")) {
        return {{"uri", "file://" + percentEncoded(path.string())}};
    }
    return {{"uri", percentEncoded(relative)}, {"uriBaseId", "%SRCROOT%"}};
}

/// Locations count bytes, and SARIF counts characters.
std::size_t characterColumn(std::string_view line, std::size_t byteColumn) {
    const std::string before = printable(line.substr(0, byteColumn - 1));
    const auto characters =
        std::count_if(before.begin(), before.end(), [](char byte) { return (byte & 0xC0) != 0x80; });
    return line.empty() ? byteColumn : characters + 1;
}

/// The span of an edit may go on into later lines.
SarifJson regionOf(const Location& location, const RunResult& run) {
    const auto source = run.sources.find(location.file);
    const std::string_view text = source == run.sources.end() ? std::string_view() : source->second;
    const std::string_view line = lineOfText(text, location.line);
    SarifJson region{{"startLine", location.line}};
    if (location.column == 0) {
        return region;
    }
    region["startColumn"] = characterColumn(line, location.column);
    const std::size_t end = std::size_t{location.column} - 1 + location.length;
    const std::string_view upToEnd = line.data() == nullptr ? "" : text.substr(line.data() - text.data(), end);
    const std::size_t lastBreak = upToEnd.rfind('\n');
    if (lastBreak == std::string_view::npos) {
        region["endColumn"] = characterColumn(line, end + 1);
    } else {
        const std::string_view lastLine = upToEnd.substr(lastBreak + 1);
        region["endLine"] = location.line + std::ranges::count(upToEnd, '\n');
        region["endColumn"] = characterColumn(lastLine, lastLine.size() + 1);
    }
    return region;
}

SarifJson sarifRule(Kind kind) {
    constexpr std::size_t longestDescriptionOnGitHub = 1024;
    std::string description = summaryOfKind(kind);
    std::string guide = std::string(pageOfKind(kind)) + "\n## Rules\n\n";
    SarifJson ids = SarifJson::object();
    bool onlyWarns = true;
    for (const Rule rule : rulesOf(kind)) {
        const RuleInfo& info = infoOf(rule);
        ids[idOf(rule)] = info.summary;
        onlyWarns = onlyWarns && info.severity == Severity::Warning;
        guide += fmt::format("- `{}`: {}\n", idOf(rule), info.summary);
        if (description.size() + info.summary.size() < longestDescriptionOnGitHub) {
            description += fmt::format(" {}", info.summary);
        }
    }
    const char* level = onlyWarns ? "warning" : "error";
    return {{"id", nameOf(kind)},
            {"name", nameOf(kind)},
            {"shortDescription", sarifMessage(summaryOfKind(kind))},
            {"fullDescription", sarifMessage(description)},
            {"help", {{"text", renderKindGuide(kind, {})}, {"markdown", guide}}},
            {"defaultConfiguration", {{"level", level}}},
            {"properties",
             {{"tags", SarifJson::array({"correctness", "opencl"})}, {"problem.severity", level}, {"rules", ids}}}};
}

}  // namespace

/// In a SARIF message, braces make placeholders (section 3.11.5) and "[text](target)" makes a link (3.11.6).
SarifJson sarifMessage(std::string_view words) {
    std::string text;
    for (const char character : printable(words)) {
        text += character == '(' && text.ends_with(']') ? " " : "";
        text.append(character == '{' || character == '}' ? 2 : 1, character);
    }
    return {{"text", text}};
}

SarifJson sarifLocation(const Location& location, const RunResult& run) {
    SarifJson place{{"artifactLocation", artifactLocationOf(location.file, run)}};
    if (location.line > 0) {
        SarifJson& region = place["region"] = regionOf(location, run);
        if (location.length == 0) {
            region.erase("endColumn");
        }
    }
    return {{"physicalLocation", place}};
}

SarifJson sarifFix(const Fix& fix, const RunResult& run) {
    std::string description;
    std::map<std::string, SarifJson> replacements;
    for (const FixEdit& edit : fix.edits) {
        description += edit.message + "\n";
        // One without a column only names a line.
        if (edit.location.column == 0) {
            continue;
        }
        replacements[edit.location.file].push_back(
            {{"deletedRegion", regionOf(edit.location, run)}, {"insertedContent", {{"text", edit.replacement}}}});
    }
    SarifJson changes = SarifJson::array();
    for (const auto& [file, ofFile] : replacements) {
        changes.push_back({{"artifactLocation", artifactLocationOf(file, run)}, {"replacements", ofFile}});
    }
    return {{"description", sarifMessage(description + fix.testedOn)},
            {"artifactChanges", changes},
            {"properties", {{"complete", fix.isComplete}}}};
}

SarifJson sarifUnnoticedRule() {
    const SarifJson help = sarifMessage(
        "`clcheck mutate` made this small mistake in the kernel, and the case still passed. The kernel may be right, "
        "but the case would not tell if it were wrong here. Give it other sizes or values, a reference, or a tighter "
        "tolerance.");
    return {{"id", unnoticedRuleId},
            {"name", unnoticedRuleId},
            {"shortDescription", sarifMessage("The case would not notice a mistake here.")},
            {"fullDescription", help},
            {"help", help},
            {"defaultConfiguration", {{"level", "note"}}}};
}

SarifJson sarifRules() {
    SarifJson rules = SarifJson::array();
    for (const std::string_view name : kindNames) {
        rules.push_back(sarifRule(*parseKind(name)));
    }
    return rules;
}

}  // namespace clcheck
