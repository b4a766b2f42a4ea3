#pragma once

#include "compiler/frontend/syntax_tree.hpp"
#include "core/protocol/request.hpp"

namespace clcheck {

/// What makes Clang read calls of the built-ins that only the driver knows.
struct ForeignFunctions {
    std::string declarations;         ///< Empty while there are questions, and if the driver does not know them either.
    std::set<std::string> questions;  ///< For the driver; see DriverMacros.
};

/// `failed` is the source as Clang has read it without them.
ForeignFunctions findForeignFunctions(const SyntaxTree& failed, const std::vector<std::string>& language,
                                      const DriverMacros& macros);

/// The name that one of Clang's errors calls undeclared, if any.
std::string undeclaredName(const std::string& message);

}  // namespace clcheck
