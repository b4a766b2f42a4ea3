#pragma once

#include <string>
#include <vector>

#include "cases/read/overrides.hpp"
#include "cases/read/variant.hpp"
#include "core/support/shell_word.hpp"

namespace clcheck {

/// The `clcheck run` command for a variant. `options` are the words for what is not about the case, such as the device.
std::string reproduceCommand(const Variant& variant, Overrides overrides, const std::vector<std::string>& options);

}  // namespace clcheck
