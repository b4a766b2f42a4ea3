#pragma once

#include "compiler/rewrite/code.hpp"
#include "compiler/rewrite/outlined_functions.hpp"
#include "compiler/rewrite/statement_runs.hpp"

namespace clcheck {

class Rewriter;

/// Moves each checked access into a function that is not inlined. A kernel then has calls where it had branches, and
/// the driver's time to build it is linear in its length. It works on the finished text, so observers need not know.
class Outliner {
public:
    explicit Outliner(Rewriter& rewriter) : runs(rewriter), rewriter_(rewriter) {}

    StatementRuns runs;

    [[nodiscard]] bool isOn() const;

    /// Tells of a variable of the checks that an access may mention.
    void noteVariable(const std::string& name, const OutlinedVariable& variable);
    [[nodiscard]] OutlinedVariable variableOfType(clang::QualType type) const;
    [[nodiscard]] OutlinedVariable passed(const clang::VarDecl* variable, bool isByValue) const;
    /// What the user has declared in the current function.
    const std::set<std::string, std::less<>>& localNames();

    /// What stands for `text`, an expression about `place`. It is the text itself where that cannot be moved.
    std::string outline(const Place& place, clang::QualType type, const std::string& text);

    /// Makes calls of what stands in `functions`, and puts the functions that they call first.
    std::string finish(const std::string& functions);

private:
    /// The user's variables that the place names. Empty when one cannot be passed.
    [[nodiscard]] std::optional<OutlinedVariables> variablesOf(const Place& place) const;
    [[nodiscard]] bool canBeMoved(const OutlinedPiece& piece);

    Rewriter& rewriter_;
    OutlinedVariables own_;
    std::vector<OutlinedPiece> pieces_;
    std::map<const clang::FunctionDecl*, std::set<std::string, std::less<>>> localNames_;
};

}  // namespace clcheck
