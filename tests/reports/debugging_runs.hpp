#pragma once

#include "core/results/result.hpp"

namespace clcheck::test {

/// "shade/original", in two files, with two causes, a warning, a silenced finding, a patch, traces and coverage.
RunResult debuggedRun();

/// "clip/default" from `mutate`: of four mistakes one is caught, two are not, and one was not tried.
RunResult mutatedRun();

/// The run of a host program whose read does not wait for a launch in another queue.
RunResult unorderedHostRun();

}  // namespace clcheck::test
