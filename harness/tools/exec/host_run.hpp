#pragma once

#include <string>
#include <vector>

#include "core/results/result.hpp"
#include "intercept/session/host_log.hpp"
#include "intercept/session/kernel_log.hpp"

namespace clcheck {

struct HostRun {
    RunResult run;
    bool comesFirst = false;          ///< It may explain what the kernels' runs show, or why there are none.
    std::vector<Finding> undoneWork;  ///< Of its findings, the builds and launches in whose place nothing ran.
};

/// The findings that belong to no kernel, in the order in which they happened. A failed call leads if the program went
/// on as if it had worked, or if it then `gotNowhere`: it died, or launched nothing.
HostRun gatherHostRun(std::vector<HostRecord> records, const std::vector<LoggedKernel>& kernels, bool gotNowhere,
                      const std::vector<std::string>& command);

}  // namespace clcheck
