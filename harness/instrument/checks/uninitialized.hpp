#pragma once

#include "instrument/rewrite/rewriter.hpp"

namespace clcheck {

/// Decides which objects get a map of what was written. It needs to know how they are accessed.
void planWrittenMaps(KernelPlan& plan);

/// The address space of an object's map and race cells.
AddressSpace shadowSpace(const Object& object);
std::uint64_t privateMapWords(const Object& object);

/// A condition that holds when reading the place is fine; empty when that is certain.
/// `use` is the expression whose value the read gives, or null when the value is computed with.
std::string checkWritten(Rewriter& rewriter, const Place& place, const clang::Expr* use);
std::string markWritten(Rewriter& rewriter, const Place& place);
/// The step to take each time that the declaration of a variable is reached, or a parameter is passed.
std::string resetWrittenMap(Rewriter& rewriter, const clang::VarDecl* variable);
/// When `value` is a whole vector or struct in memory, or a variable that a call returns: that value, making
/// `variable` just as initialised.
std::optional<std::string> copyWithWrittenMap(Rewriter& rewriter, const clang::VarDecl* variable,
                                              const clang::Expr* value);

}  // namespace clcheck
