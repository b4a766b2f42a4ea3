#pragma once

#include "intercept/capture/capture.hpp"

// Captures launches of several kernels as one case.

namespace clcheck::layer {

/// Counts a launch of the process. Gives its number if it is in the range to capture, or else 0.
std::uint64_t countLaunchForRange(const std::string& kernel);

/// Warns, once for each kernel, of a launch in the range that ran unchecked.
void leaveOutOfCapturedRange(const Launch& launch);

/// Writes the case anew, so that it is whole however the program ends.
void addToCapturedRange(const WatchedKernel& watched, const Capturable& launch);

}  // namespace clcheck::layer
