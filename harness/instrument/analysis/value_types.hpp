#pragma once

#include "instrument/clang.hpp"
#include "model/program.hpp"

namespace clcheck {

/// The type as the user wrote it, without qualifiers.
std::string spellingOf(const clang::ASTContext& context, clang::QualType type);
ValueType describeType(const clang::ASTContext& context, clang::QualType type);

}  // namespace clcheck
