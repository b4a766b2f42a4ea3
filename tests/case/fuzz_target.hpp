#pragma once

#include <string_view>

namespace clcheck {

/// Gives the input to the parser that its first bytes call for, and says whether it was accepted.
/// Anything but success or an Error is a fault of the parser.
bool parseAnyInput(std::string_view input);

}  // namespace clcheck
