#pragma once

#include <set>

#include "compiler/analysis/kernel_code.hpp"
#include "core/protocol/survey_plan.hpp"

namespace clcheck {

/// All that a value is computed from, back to ids, parameters and loads. It ignores branches, so it proves nothing.
struct Makings {
    ValueOrigins origins;
    std::set<const clang::VarDecl*> counters;
    std::set<const clang::Stmt*> operators;

    /// Whether both change with one counter or id.
    [[nodiscard]] bool variesWith(const Makings& other) const;
};

/// For an lvalue in memory, those of its address.
Makings makingsOf(const KernelCode& code, const std::vector<const clang::Expr*>& values);

/// The expressions that say where an access goes, which is an lvalue or the call of a built-in.
std::vector<const clang::Expr*> addressPartsOf(const clang::Expr* access);

/// With one space for each run of spaces and line ends.
std::string onOneLine(const std::string& text);

/// On one line, and cut where it is too long for a message.
std::string shortText(const std::string& text);

}  // namespace clcheck
