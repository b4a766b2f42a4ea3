#pragma once

#include "cases/read/variant.hpp"

namespace clcheck {

/// Adds the variant's copies to a recording that has its buffers. Throws CaseError.
void addCopies(const Variant& variant, Recording& recording);

}  // namespace clcheck
