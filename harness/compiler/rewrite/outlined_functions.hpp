#pragma once

#include <map>
#include <set>
#include <span>
#include <string>

#include "compiler/rewrite/words.hpp"

// The textual half of the Outliner.
namespace clcheck {

struct OutlinedVariable {
    std::string declaration;  ///< With `@` for the name. Empty when the type has no name outside the function.
    std::string cast;
    bool isRecord = false;
    bool isArray = false;
    bool isAddress = false;    ///< The declaration is of a pointer to the variable.
    bool isTemporary = false;  ///< Its first mention is its declaration, which may lack a value.
};

using OutlinedVariables = std::map<std::string, OutlinedVariable, std::less<>>;

/// An expression that becomes a call.
struct OutlinedPiece {
    std::string text;
    OutlinedVariables variables;  ///< The user's.
    std::string resultType = "void";
    std::string result;  ///< A temporary that keeps the result while variables that the piece has set are fetched.
};

std::string declarationOf(const OutlinedVariable& variable, const std::string& name);
/// Whether the name means something only in a function that declares `usersNames`.
bool isLocalName(const Word& word, const std::set<std::string, std::less<>>& usersNames);
const OutlinedVariable* findVariable(const OutlinedPiece& piece, const OutlinedVariables& own, std::string_view name);
bool setsVariable(const std::string& text);
std::string placeholderOf(std::size_t piece);

/// Pieces that differ only in their variables and integers share a function. A variable that a piece sets for others
/// comes back through a member that is added to `stateFields`.
std::string callOutlinedFunctions(const std::string& functions, std::span<const OutlinedPiece> pieces,
                                  const OutlinedVariables& own, std::string& stateFields);

}  // namespace clcheck
