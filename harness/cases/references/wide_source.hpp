#pragma once

#include <optional>
#include <string>

namespace clcheck {

/// The text of a C++ reference with `double` for `float` and `Half`. Empty when it includes a file of the user's,
/// whose floats would stay.
std::optional<std::string> referenceWithDoubles(const std::string& text);

}  // namespace clcheck
