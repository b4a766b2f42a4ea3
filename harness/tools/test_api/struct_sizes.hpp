#pragma once

#include <clcheck/kernel_test.hpp>

#include "core/results/result.hpp"

namespace clcheck {

/// Has a finding for each struct of the test that has another size in the kernel. Throws Error.
RunResult compareStructSizes(const detail::TestLaunch& launch);

}  // namespace clcheck
