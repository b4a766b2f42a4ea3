#pragma once

#include "compiler/rewrite/source_text.hpp"

namespace clcheck {

/// Portable OpenCL C for declaring `name` with this type, less its outermost qualifiers.
/// With an empty name it is the type's name.
std::string declare(const clang::ASTContext& context, const SourceText& text, clang::QualType type, std::string name);

/// The struct declared inside a function that naming this type needs, if any.
const clang::RecordDecl* localRecordIn(clang::QualType type);

}  // namespace clcheck
