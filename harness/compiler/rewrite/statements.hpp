#pragma once

#include "compiler/rewrite/rewriter.hpp"

namespace clcheck {

std::string rewriteStatement(Rewriter& rewriter, const clang::Stmt* statement);
/// What observers do when a work-item gets to the statement. `mayBeOff` is for where switched-off ones pass too.
std::string rewriteArrival(Rewriter& rewriter, const clang::Stmt* statement, bool mayBeOff);
bool isElseIf(const KernelCode& code, const clang::Stmt* statement);
/// A block's statements without its braces, each rewritten by `rewrite`.
std::string rewriteBlockContents(Rewriter& rewriter, const clang::CompoundStmt* block,
                                 std::string (*rewrite)(Rewriter&, const clang::Stmt*));
/// With a `condition`, initialisers are evaluated only where it holds, and their barriers by all.
std::string rewriteDeclaration(Rewriter& rewriter, const clang::DeclStmt* statement, const std::string& condition = {});
/// What a work-item does last.
Steps leaveKernel(Rewriter& rewriter);
/// Stands in a function's text where the temporaries of a local struct type go.
std::string temporariesMarker(Rewriter& rewriter, const clang::RecordDecl* record);

}  // namespace clcheck
