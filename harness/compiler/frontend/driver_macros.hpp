#pragma once

#include <clang/Lex/Preprocessor.h>

#include <optional>
#include <set>

#include "core/protocol/request.hpp"

// Gives Clang's preprocessor the driver's macros in place of its own.
namespace clcheck {

/// Directives to follow Clang's header. Those of the `defined` names, which the user's options give, are left out.
std::string driverDefinitions(const DriverMacros& macros, const std::set<std::string>& defined,
                              const clang::Preprocessor& preprocessor);

/// Makes the standard's macros expand to their own names, so that the driver expands them.
void freezeStandardMacros(clang::Preprocessor& preprocessor, const DriverMacros& macros);

/// What stands for a token of those definitions in the flat text.
std::string_view spellingInCode(std::string_view token);

/// Whether the name is one of `__has_builtin` and its like, whose argument is a name.
bool isFeatureTest(std::string_view name);

/// For what a feature test expands to while the driver's answer is unknown: that test, as in "__has_builtin(x)".
std::optional<std::string> unansweredTest(std::string_view token);

}  // namespace clcheck
