#pragma once

#include "compiler/edits/editor.hpp"

namespace clcheck::edits {

using fix::Bound;

/// What the case tells about the arguments of one function. It knows nothing of a function that is no kernel.
class CaseValues {
public:
    CaseValues(const Editor& editor, const clang::FunctionDecl* function);

    [[nodiscard]] const fix::LaunchFacts& launch() const { return launch_; }
    /// The case's integers whose names mean nothing in the kernel.
    [[nodiscard]] const std::vector<std::string>& untaken() const { return untaken_; }
    /// The size's bounds that the kernel can name with the fewest new parameters. Nothing tells several apart.
    [[nodiscard]] std::vector<Bound> boundsOf(const fix::Size& size) const;
    /// The same among those that are products.
    [[nodiscard]] std::vector<Bound> productsOf(fix::Size size) const;
    /// Whether the kernel computes with a parameter of that name.
    [[nodiscard]] bool reads(const std::string& name) const;
    /// Adds a parameter for each of the names that the kernel lacks, and says so.
    void take(const std::vector<std::string>& names, std::vector<Change>& changes, std::string& message) const;

private:
    [[nodiscard]] std::vector<Bound> quotientsEqualTo(std::size_t value) const;

    const Editor& editor_;
    const clang::FunctionDecl* function_;
    fix::LaunchFacts launch_;
    std::vector<std::string> untaken_;
};

/// The errors of these kinds on the line where the node starts.
std::vector<fix::Symptom> symptomsAt(const Editor& editor, const clang::Stmt* node, std::initializer_list<Kind> kinds);

/// Parameters too, each with its declaration statement if it has one.
std::vector<std::pair<const clang::VarDecl*, const clang::Stmt*>> variablesOf(const Editor& editor,
                                                                              const clang::FunctionDecl* function);

}  // namespace clcheck::edits
