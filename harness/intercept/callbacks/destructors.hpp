#pragma once

#include "intercept/hooks/call.hpp"

namespace clcheck::layer {

// An object that the program has given up dies with the last command that uses it, and its destructor callbacks then
// run on one of the driver's threads.

/// For a hook. The driver gets one callback for each object, which runs all of the program's.
template <typename Handle>
void relayDestructor(Call& call, Handle handle, void(CL_CALLBACK*& notify)(Handle, void*), void* data);

/// The program is giving up its last reference.
void expectDestructors(const void* handle, host::CallSite site);

}  // namespace clcheck::layer
