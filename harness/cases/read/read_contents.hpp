#pragma once

#include <optional>

#include "cases/read/read_arguments.hpp"

namespace clcheck {

/// A number, a list of numbers, a table of fields or a list of such tables.
Contents readLiteral(const Node& node, const Scope& scope);

/// Pairs of hexadecimal digits.
Contents readBytes(const Node& node);

/// From a buffer's `fill`, `range`, `fields`, `values` or `file`. Empty when it has none of them.
std::optional<Contents> readInitialContents(const Node& buffer, const ReadingContext& context);

Contents readExpectedContents(const Node& node, const ReadingContext& context);

}  // namespace clcheck
