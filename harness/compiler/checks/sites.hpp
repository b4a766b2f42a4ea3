#pragma once

#include "compiler/rewrite/rewriter.hpp"

// What several checks build their sites and conditions from.
namespace clcheck {

/// The value, with a step that reports the site when the condition on it fails. The condition names it `{0}`.
std::string checkValue(Rewriter& rewriter, const Operand& value, const std::string& condition, Site site,
                       const clang::Expr* at);
/// As Rewriter::require, for a check that needs race cells. Screening must say so, or the next pass would have none.
std::string requireOfCells(Rewriter& rewriter, const std::string& condition, Site site, const clang::Expr* at,
                           std::vector<std::string> values);
Site accessSite(const Rewriter& rewriter, Rule rule, const Place& place, AccessKind kind);
/// The bits of a floating-point value, for the log.
std::string bitsOf(const std::string& value, Scalar type);
/// The same integer type with the other sign, or as it is.
ElementType withSign(ElementType type, bool isSigned);
/// ".s0", ".s1" and so on; one empty suffix for a scalar.
std::vector<std::string> laneSuffixes(ElementType type);

}  // namespace clcheck
