#pragma once

#include "compiler/analysis/influence.hpp"

namespace clcheck {

/// The objects and images of which two runs of one launch may write different bytes, because atomics come in another
/// order or a function such as a clock gives another value.
std::set<unsigned> objectsWrittenByChance(const KernelCode& code, const Influence& influence);

/// Whether the call is an atomic that moves a counter by a constant other than zero, and no other atomic changes that
/// counter. Whatever the order of its calls, it hands out the same set of values.
bool drawsTicket(const KernelCode& code, const Influence& influence, const clang::Stmt* node);

/// Whether it has one value for as long as the statement runs, since it reads no memory and no variable that changes.
bool isInvariantIn(const KernelCode& code, const clang::Stmt* statement, const clang::Expr* value);

}  // namespace clcheck
