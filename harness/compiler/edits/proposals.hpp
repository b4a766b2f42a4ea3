#pragma once

#include "compiler/edits/editor.hpp"

// One file for each. To add a family of edits, write such a function and call it in answer.cpp.
namespace clcheck::edits {

// For a wrong output, these propose what could have been meant in place of an expression.
void proposeOperators(Editor& editor, const clang::Expr* node);
void proposeOperands(Editor& editor, const clang::Expr* node);
void proposeCalls(Editor& editor, const clang::Expr* node);
void proposeCallGrouping(Editor& editor, const clang::Expr* node);
void proposeTerms(Editor& editor, const clang::Expr* node);
void proposeIndexing(Editor& editor, const clang::Expr* node);
void proposeMacroEdits(Editor& editor);
void proposeFloatingPoint(Editor& editor);

/// Whether the node is a number that the code goes on to use, and no truth value.
bool isOperand(const Editor& editor, const clang::Expr* node);

/// Whether the statement is a `return` without a value, a `break` or a `continue`, perhaps in braces.
bool onlyJumps(const clang::Stmt* node);
Candidate& removeStatement(Editor& editor, const clang::Stmt* node);

// These only ever make mistakes. The families above mark those of their candidates that are mutants too.
void proposeOmissions(Editor& editor, const clang::Stmt* node);
void proposeOffByOne(Editor& editor, const clang::Expr* node);
void proposeWrongTypes(Editor& editor);

// These answer the request's symptoms.
void proposeTypes(Editor& editor);
void proposeInitialisers(Editor& editor);
void proposeBounds(Editor& editor);
void proposeStrictComparisons(Editor& editor);
void proposeSynchronisation(Editor& editor);

}  // namespace clcheck::edits
