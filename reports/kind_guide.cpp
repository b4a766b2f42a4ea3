#include "reports/kind_guide.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>
#include <stdexcept>

#include "reports/embedded_files.hpp"
#include "reports/paint.hpp"
#include "reports/result_fields.hpp"

namespace clcheck {
namespace {

std::string_view severityOf(const RuleInfo& info) {
    return severityNames[static_cast<std::size_t>(info.severity)];
}

std::string renderRule(Rule rule, TerminalStyle style) {
    const RuleInfo& info = infoOf(rule);
    return fmt::format("{} ({})\n    {}\n{}", paint(idOf(rule), Ink::Cyan, style), severityOf(info), info.summary,
                       info.help.empty() ? "" : fmt::format("    help: {}\n", info.help));
}

}  // namespace

std::string_view pageOfKind(Kind kind) {
    const std::string name = std::string(nameOf(kind)) + ".md";
    for (const EmbeddedFile& file : kindPages()) {
        if (file.name == name) {
            return file.contents;
        }
    }
    throw std::logic_error("docs/kinds lacks " + name);
}

std::string summaryOfKind(Kind kind) {
    const std::string_view page = pageOfKind(kind);
    const std::size_t start = page.find("\n\n") + 2;
    std::string summary(page.substr(start, page.find("\n\n", start) - start));
    std::replace(summary.begin(), summary.end(), '\n', ' ');
    return summary;
}

std::string renderKindGuide(const Selector& selector, TerminalStyle style) {
    std::istringstream lines{std::string(pageOfKind(selector.kind))};
    std::string text = selector.rule ? renderRule(*selector.rule, style) + "\n" : "";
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
    if (!selector.rule) {
        text += "\n" + paint("Rules", Ink::Cyan, style) + "\n\n";
        for (const Rule rule : rulesOf(selector.kind)) {
            text += renderRule(rule, style);
        }
    }
    return text;
}

std::string renderRuleIndex() {
    std::string text =
        "# Rules\n\nEach [kind](kinds/README.md) has one or more rules. A rule's id is the `rule` of a finding in "
        "JSON, "
        "and can stand wherever\na kind can: in `--checks`, `explain`, ignore comments, suppressions, `expect` and "
        "`allow`. The severity is the usual one; the\nkind's page has the exceptions. This page is the output of "
        "`clcheck explain --rules`.\n\n| Rule | Severity | Means |\n| --- | --- | --- |\n";
    for (const RuleInfo& info : ruleTable) {
        text += fmt::format("| [`{}`](kinds/{}.md) | {} | {} |\n", idOf(info.rule), nameOf(info.kind), severityOf(info),
                            info.summary);
    }
    return text;
}

}  // namespace clcheck
