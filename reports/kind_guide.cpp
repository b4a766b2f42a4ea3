#include "reports/kind_guide.hpp"

#include <algorithm>
#include <sstream>
#include <stdexcept>

#include "reports/embedded_files.hpp"
#include "reports/paint.hpp"

namespace clcheck {
namespace {

std::string_view pageOfKind(Kind kind) {
    const std::string name = std::string(nameOf(kind)) + ".md";
    for (const EmbeddedFile& file : kindPages()) {
        if (file.name == name) {
            return file.contents;
        }
    }
    throw std::logic_error("docs/kinds lacks " + name);
}

}  // namespace

std::string summaryOfKind(Kind kind) {
    const std::string_view page = pageOfKind(kind);
    const std::size_t start = page.find("\n\n") + 2;
    std::string summary(page.substr(start, page.find("\n\n", start) - start));
    std::replace(summary.begin(), summary.end(), '\n', ' ');
    return summary;
}

std::string renderKindGuide(Kind kind, TerminalStyle style) {
    std::istringstream lines{std::string(pageOfKind(kind))};
    std::string text;
    bool inExample = false;
    for (std::string line; std::getline(lines, line);) {
        if (line.starts_with("```")) {
            inExample = !inExample;
        } else if (!inExample && line.starts_with('#')) {
            text += paint(line.substr(line.find(' ') + 1), Ink::Cyan, style) + "\n";
        } else {
            text += (inExample && !line.empty() ? "    " : "") + line + "\n";
        }
    }
    return text;
}

}  // namespace clcheck
