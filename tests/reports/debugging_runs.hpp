#pragma once

#include "core/results/result.hpp"

namespace clcheck::test {

/// "shade/original", in two files, with two causes, a warning, a silenced finding, a patch, traces and coverage.
RunResult debuggedRun();

/// The run of a host program whose read does not wait for a launch in another queue.
RunResult unorderedHostRun();

}  // namespace clcheck::test
