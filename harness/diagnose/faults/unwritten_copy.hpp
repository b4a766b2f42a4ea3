#pragma once

#include "core/results/finding.hpp"

namespace clcheck {

/// An unwritten value that a launch only copied into an argument. Whether that does harm depends on who reads it.
struct UnwrittenCopy {
    int parameter = -1;  ///< -1 when it is not known.
    Finding asError;     ///< For when it is still there as the argument is compared.
};

}  // namespace clcheck
