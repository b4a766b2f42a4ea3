#pragma once

#include <string>
#include <string_view>

#include "model/finding_kind.hpp"
#include "reports/terminal.hpp"

namespace clcheck {

/// The first paragraph of the kind's page in the manual, on one line.
std::string summaryOfKind(Kind kind);

/// The whole page, with its faulty and mended example, laid out for a terminal.
std::string renderKindGuide(Kind kind, TerminalStyle style);

}  // namespace clcheck
