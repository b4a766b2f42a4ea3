#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace clcheck {

/// Gives the value of a name, or throws Error.
using NameLookup = std::function<std::int64_t(const std::string&)>;

/// Integers, names, + - * / %, comparisons, ! && ||, parentheses, round_up, min and max. Throws Error, also on
/// overflow.
std::int64_t evaluateExpression(std::string_view text, const NameLookup& lookUp);

/// 0 for a condition that holds. Else at least 1, and the more the further its comparisons are from holding.
double shortfallOf(std::string_view condition, const NameLookup& lookUp);

bool isIdentifier(std::string_view text);

}  // namespace clcheck
