#pragma once

#include "intercept/hooks/call.hpp"

namespace clcheck::layer {

// The program's code that the driver runs for a command. Each of these is for a hook, and puts a relay in place of the
// program's function.

using EventCallback = void(CL_CALLBACK*)(cl_event, cl_int, void*);
void relayEventCallback(Call& call, cl_event event, EventCallback& notify, void*& data);

using FreeCallback = void(CL_CALLBACK*)(cl_command_queue, cl_uint, void**, void*);
void relayFreeCallback(Call& call, FreeCallback& notify, void*& data);

using NativeKernel = void(CL_CALLBACK*)(void*);
/// `places` point into `arguments`, one for each memory object.
void relayNativeKernel(Call& call, NativeKernel& function, void*& arguments, std::size_t& size, cl_uint memoryCount,
                       const void**& places);

}  // namespace clcheck::layer
