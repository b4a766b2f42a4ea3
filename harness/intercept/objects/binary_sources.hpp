#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/protocol/program.hpp"

namespace clcheck::layer {

/// Notes in clcheck's cache what a binary was built from, so that it can be checked when a program loads it again.
void rememberSource(std::string_view binary, const ProgramSource& source);
std::optional<ProgramSource> recallSource(std::string_view binary);

/// Equal only for the same text, options and headers.
std::string fingerprintOf(const ProgramSource& source);

/// It names clcheck's cache, so a program whose binaries go by the driver's version keeps only such as that cache
/// knows.
const std::string& driverVersionSuffix();

}  // namespace clcheck::layer
