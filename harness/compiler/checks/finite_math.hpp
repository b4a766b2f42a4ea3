#pragma once

#include "compiler/rewrite/rewriter.hpp"

namespace clcheck {

/// The build option that promises that no value is a NaN or an infinity. Empty when there is none.
std::string finiteMathOption(const ProgramSource& source);

/// The bits of a value in a form that the compiler cannot see through. Under that option it folds any other test, even
/// one of the bits.
std::string hiddenBitsOf(Rewriter& rewriter, const std::string& value, Scalar type);

}  // namespace clcheck
