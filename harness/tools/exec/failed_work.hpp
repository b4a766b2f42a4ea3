#pragma once

#include <string>

#include "intercept/session/host_log.hpp"
#include "intercept/session/kernel_log.hpp"

namespace clcheck {

/// Whether the record is of a launch that failed and was not made good by a later one of its kernel, or of a build that
/// failed and after which no kernel was launched for the first time.
bool isWorkLeftUndone(const HostRecord& record, const std::vector<LoggedKernel>& kernels);

/// Such as "a launch failed, and nothing ran in its place", for the finding of such a record.
std::string undoneWorkInWords(const Finding& failure);

/// The same for a kernel of which the driver refused every launch, or else empty. It needs no host checks.
std::string refusedKernelInWords(const std::vector<LoggedKernel>& kernels);

}  // namespace clcheck
