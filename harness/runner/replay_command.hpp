#pragma once

#include <string>
#include <vector>

#include "case/overrides.hpp"
#include "case/variant.hpp"
#include "support/shell_word.hpp"

namespace clcheck {

/// The `clcheck run` command for a variant. `options` are the words for what is not about the case, such as the device.
std::string replayCommand(const Variant& variant, Overrides overrides, const std::vector<std::string>& options);

}  // namespace clcheck
