#pragma once

#include "instrument/analysis/kernel_code.hpp"

namespace clcheck {

KernelEffects effectsOf(const KernelCode& code);

}  // namespace clcheck
