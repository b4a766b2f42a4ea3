#include "reports/sarif.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "reports/kind_guide.hpp"
#include "reports/outcome.hpp"
#include "reports/printable.hpp"
#include "reports/source_paths.hpp"
#include "support/cache.hpp"

namespace clcheck {
namespace {

using SarifJson = nlohmann::ordered_json;

/// In a SARIF message, braces make placeholders (section 3.11.5) and "[text](target)" makes a link (3.11.6).
SarifJson sarifMessage(std::string_view words) {
    std::string text;
    for (const char character : printable(words)) {
        text += character == '(' && text.ends_with(']') ? " " : "";
        text.append(character == '{' || character == '}' ? 2 : 1, character);
    }
    return {{"text", text}};
}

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

std::string_view sourceLineAt(const Location& location, const RunResult& run) {
    const auto source = run.sources.find(location.file);
    return source == run.sources.end() ? "" : lineOfText(source->second, location.line);
}

/// Locations count bytes, and SARIF counts characters.
std::size_t characterColumn(std::string_view line, std::size_t byteColumn) {
    const std::string before = printable(line.substr(0, byteColumn - 1));
    const auto characters =
        std::count_if(before.begin(), before.end(), [](char byte) { return (byte & 0xC0) != 0x80; });
    return line.empty() ? byteColumn : characters + 1;
}

SarifJson sarifLocation(const Location& location, const RunResult& run) {
    SarifJson place{{"artifactLocation", artifactLocationOf(location.file, run)}};
    if (location.line > 0) {
        SarifJson& region = place["region"];
        region["startLine"] = location.line;
        const std::string_view line = sourceLineAt(location, run);
        if (location.column > 0) {
            region["startColumn"] = characterColumn(line, location.column);
        }
        if (location.column > 0 && location.length > 0) {
            region["endColumn"] = characterColumn(line, std::size_t{location.column} + location.length);
        }
    }
    return {{"physicalLocation", place}};
}

SarifJson sarifResult(const Finding& finding, const RunResult& run) {
    std::string text = finding.message;
    SarifJson related = SarifJson::array();
    for (const Note& note : finding.notes) {
        text += "\nnote: " + note.message;
        if (note.location.line > 0) {
            related.push_back(sarifLocation(note.location, run));
            related.back()["id"] = related.size();
            related.back()["message"] = sarifMessage(note.message);
        }
    }
    text += finding.help.empty() ? "" : "\nhelp: " + finding.help;
    text += fmt::format("\nin {} on {}", runName(run), run.device);

    SarifJson result{{"ruleId", nameOf(finding.kind)},
                     {"ruleIndex", static_cast<int>(finding.kind)},
                     {"level", finding.severity == Severity::Error ? "error" : "warning"},
                     {"message", sarifMessage(text)},
                     {"occurrenceCount", std::max<std::uint64_t>(finding.count, 1)}};
    // Code scanning services refuse a result that has no place.
    const Location place = finding.location.file.empty() ? Location{.file = run.mainSource} : finding.location;
    if (!place.file.empty()) {
        result["locations"] = SarifJson::array({sarifLocation(place, run)});
    }
    result["relatedLocations"] = related;
    result["partialFingerprints"]["site/v1"] = contentHash(
        fmt::format("{}\n{}\n{}\n{}", nameOf(finding.kind), runName(run), finding.object, sourceLineAt(place, run)));
    result["suppressions"] = SarifJson::array();
    if (isAnticipated(finding, run)) {
        result["suppressions"].push_back({{"kind", "external"}, {"justification", "The case expects or allows it."}});
    }
    result["properties"] = {{"case", run.caseName}, {"variant", run.variant}, {"device", run.device}};
    if (finding.rule) {
        result["properties"]["rule"] = idOf(*finding.rule);
    }
    return result;
}

SarifJson sarifRules() {
    SarifJson rules = SarifJson::array();
    for (const std::string_view name : kindNames) {
        const Kind kind = *parseKind(name);
        SarifJson ids = SarifJson::object();
        bool onlyWarns = true;
        for (const Rule rule : rulesOf(kind)) {
            ids[idOf(rule)] = infoOf(rule).summary;
            onlyWarns = onlyWarns && infoOf(rule).severity == Severity::Warning;
        }
        rules.push_back(
            {{"id", name},
             {"shortDescription", sarifMessage(summaryOfKind(kind))},
             {"help", sarifMessage(fmt::format("`clcheck explain {}` shows an example and its repair.", name))},
             {"defaultConfiguration", {{"level", onlyWarns ? "warning" : "error"}}},
             {"properties", {{"rules", ids}}}});
    }
    return rules;
}

}  // namespace

std::string resultsToSarif(std::span<const RunResult> runs) {
    SarifJson analysis;
    analysis["tool"]["driver"] = {{"name", "clcheck"}, {"version", CLCHECK_VERSION}, {"rules", sarifRules()}};
    analysis["columnKind"] = "unicodeCodePoints";
    analysis["results"] = SarifJson::array();
    for (const RunResult& run : runs) {
        for (const Finding& finding : run.findings) {
            analysis["results"].push_back(sarifResult(finding, run));
        }
    }
    const SarifJson log{
        {"$schema", "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"},
        {"version", "2.1.0"},
        {"runs", SarifJson::array({analysis})}};
    return log.dump(2, ' ', false, SarifJson::error_handler_t::replace) + "\n";
}

}  // namespace clcheck
