#pragma once

#include <vector>

#include "core/results/result.hpp"

namespace clcheck::test {

/// Markup, terminal escapes, a NUL, invalid UTF-8 and a direction override.
std::string hostileText();

/// A run of "blur/original" with an out-of-bounds write at blur.cl:3:5 and no outputs.
RunResult faultyRun();

/// Has `hostileText()` wherever a user's text can be.
RunResult hostileRun();

/// A uchar image, where (x, y) should be x + 2y modulo 256. It is 10 too high where y is 5 and x is even.
OutputComparison smallImage();

/// Random floats, which do not compress, and all wrong. The worst is 1,000 at [height - 2, width - 3].
OutputComparison noiseImage(std::size_t height, std::size_t width);

/// Every outcome, two devices, and an output of each kind that the page draws.
std::vector<RunResult> galleryOfRuns();

}  // namespace clcheck::test
