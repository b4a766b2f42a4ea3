#pragma once

#include <memory>

#include "intercept/hooks/call.hpp"
#include "intercept/launch/launch.hpp"
#include "intercept/session/type_log.hpp"

// These log which of the host's data meets which parameter of a kernel, and `exec` compares their types afterwards.
// Only the first few calls from each place are looked at.

namespace clcheck::layer {

/// Null unless this call is one to look at. Hold no lock.
std::shared_ptr<const HostData> lookAtArgument(host::CallSite site, cl_uint index, std::size_t size, const void* value);

// These three add to what the call does on success.
void followTypeOfCreation(Call& call, std::size_t size, const void* pointer);
void followTypeOfTransfer(Call& call, cl_mem buffer, Span part, const void* pointer, Passage passage);
void followTypeOfUnmap(Call& call, cl_mem buffer, const void* pointer);

void logTypesOfLaunch(const Launch& launch);

/// For a new test: each place gets looks again.
void renewTypeLooks();

}  // namespace clcheck::layer
