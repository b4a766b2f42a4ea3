#pragma once

#include "compiler/clang.hpp"
#include "compiler/rewrite/outlined_functions.hpp"

namespace clcheck {

class Rewriter;

/// Moves long runs of plain statements into functions that the driver does not optimise. Even with every access a
/// call, its passes take more than linear time over thousands of statements in a row.
class StatementRuns {
public:
    using Rewritten = std::pair<const clang::Stmt*, std::string>;

    explicit StatementRuns(Rewriter& rewriter) : rewriter_(rewriter) {}

    /// Joins the statements of a block, and marks the runs among them. `spacer` goes before each run's call.
    std::string join(std::span<const Rewritten> statements, const std::string& spacer);

    /// Makes calls of the marked runs. `own` are the variables of the checks.
    [[nodiscard]] std::string finish(const std::string& functions, const OutlinedVariables& own) const;

private:
    struct Run {
        OutlinedVariables variables;  ///< The user's.
        std::set<std::string, std::less<>> localNames;
    };

    /// Adds the variables that the statement names. False when it has to stay where it is.
    bool addVariables(const clang::Stmt* statement, OutlinedVariables& variables) const;
    std::string mark(const std::string& text, OutlinedVariables variables);

    Rewriter& rewriter_;
    std::vector<Run> runs_;
};

}  // namespace clcheck
