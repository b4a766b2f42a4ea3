#pragma once

#include <string>
#include <string_view>

namespace clcheck {

/// Such as "CL_INVALID_VALUE".
std::string openClErrorName(int status);

/// What the code says by itself, as a clause.
std::string_view openClErrorMeaning(int status);

}  // namespace clcheck
