#pragma once

#include <functional>
#include <string>

#include "diagnose/explain/evidence.hpp"

namespace clcheck::explain {

/// A whole number has all its digits.
std::string numberText(long double number);

/// `number` with as few digits as `isCloseEnough` accepts, so that the number which is printed is the one that is
/// tested.
double withFewestDigits(double number, const std::function<bool(double)>& isCloseEnough);

/// Rounding turns neither a few into none, nor nearly all into all.
std::string percentText(double share);

/// Such as "64 elements", or "64 pixels" where a cell has several.
std::string cellsText(const Evidence& evidence, std::size_t cells);

}  // namespace clcheck::explain
