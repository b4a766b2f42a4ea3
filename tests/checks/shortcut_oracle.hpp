#pragma once

#include "tests/checks/test_kernel.hpp"

// Holds what the host settles, and the screening of the rest, against the full check of the same launch.
namespace clcheck::test {

/// It asks for the reach of each argument that has a map.
Settlement settlementOf(TestKernel& kernel, std::vector<Argument> arguments, const Range& range,
                        const std::vector<std::size_t>& footprintArguments = {});

/// Each finding must be of a check that the host has left open.
void expectLeftOpen(const Settlement& settlement, const std::vector<Finding>& findings);

/// The residue must pass only if there are no findings, and must leave the buffers as they are. Returns its outcome.
std::optional<LaunchOutcome> expectResidueAgrees(TestKernel& kernel, const Settlement& settlement,
                                                 const std::vector<Argument>& arguments, const Range& range,
                                                 const std::vector<Finding>& findings, const LaunchOptions& options);

}  // namespace clcheck::test
