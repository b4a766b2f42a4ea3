#include "reports/html.hpp"

#include <fmt/core.h>

#include <map>

#include "reports/embedded_files.hpp"
#include "reports/encodings.hpp"
#include "reports/kind_guide.hpp"
#include "reports/terminal.hpp"

namespace clcheck {
namespace {

std::string withReplaced(std::string_view text, char character, std::string_view replacement) {
    std::string result;
    for (std::size_t at = 0; (at = text.find(character)) != std::string_view::npos; text.remove_prefix(at + 1)) {
        result.append(text.substr(0, at)).append(replacement);
    }
    return result.append(text);
}

std::string htmlText(std::string_view text) {
    return withReplaced(withReplaced(text, '&', "&amp;"), '<', "&lt;");
}

/// The scripts stay the modules that they are in the source tree, with no bundler: each import leads to a data URL.
std::string importMap() {
    std::string entries;
    for (const EmbeddedFile& file : pageFiles()) {
        if (file.name.ends_with(".js")) {
            entries += fmt::format(R"({}"{}": "data:text/javascript;base64,{}")", entries.empty() ? "" : ",\n",
                                   file.name, toBase64(file.contents));
        }
    }
    return fmt::format(R"({{"imports": {{{}}}}})", entries);
}

std::string pageFilesEndingIn(std::string_view suffix) {
    std::string text;
    for (const EmbeddedFile& file : pageFiles()) {
        text += file.name.ends_with(suffix) ? file.contents : "";
    }
    return text;
}

std::string kindGlossary() {
    std::string text;
    for (const std::string_view name : kindNames) {
        text +=
            fmt::format(R"(<dt>{0}</dt><dd id="kind-{0}">{1}</dd>)", name, htmlText(summaryOfKind(*parseKind(name))));
    }
    return text;
}

}  // namespace

std::string resultsToHtml(std::span<const RunResult> runs, std::string_view json) {
    const std::map<std::string_view, std::string> parts{
        {"styles", pageFilesEndingIn(".css")},
        {"imports", importMap()},
        {"kinds", kindGlossary()},
        {"summary", htmlText(renderSummary(runs, {}))},
        // Without a '<' nothing can end the script element or open a comment in it.
        {"results", withReplaced(json, '<', "\\u003c")}};
    // Only the template is searched for markers, so the user's text may hold one.
    const std::string frame = pageFilesEndingIn(".html");
    std::string page;
    std::size_t done = 0;
    for (std::size_t open = 0; (open = frame.find("{{", done)) != std::string::npos;) {
        const std::size_t close = frame.find("}}", open);
        page.append(frame, done, open - done).append(parts.at(frame.substr(open + 2, close - open - 2)));
        done = close + 2;
    }
    return page.append(frame, done);
}

}  // namespace clcheck
