#pragma once

#include "driver/devices/opencl.hpp"

namespace clcheck::layer {

using ErrorCallback = void(CL_CALLBACK*)(const char*, const void*, size_t, void*);

/// Puts a relay in place of a context's callback. Programs abort in it, so it must not hear of a call of ours that the
/// driver refuses.
void relayContextErrors(ErrorCallback& notify, void*& data);

}  // namespace clcheck::layer
