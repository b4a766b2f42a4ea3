#pragma once

#include "cases/read/variant.hpp"
#include "core/data/element_layout.hpp"
#include "core/data/unheld_values.hpp"

namespace clcheck {

/// Converts contents that are not generated. `wanted` is the shape that the case gives, if any. Throws Error.
Elements literalElements(const Contents& contents, const ElementLayout& layout, const Shape& wanted,
                         UnheldValues* unheld = nullptr);

}  // namespace clcheck
