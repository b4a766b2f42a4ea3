#pragma once

#include <string>
#include <string_view>

#include "core/results/selector.hpp"
#include "reports/terminal.hpp"

namespace clcheck {

/// The kind's page in the manual, in Markdown.
std::string_view pageOfKind(Kind kind);

/// The first paragraph of that page, on one line.
std::string summaryOfKind(Kind kind);

/// The whole page, with its faulty and fixed example, and the rules that are selected, laid out for a terminal.
std::string renderKindGuide(const Selector& selector, TerminalStyle style);

/// The manual's index of all rules, in Markdown.
std::string renderRuleIndex();

}  // namespace clcheck
