#pragma once

#include "intercept/hooks/call.hpp"
#include "intercept/shared/allocations.hpp"

// What the hooks of shared virtual memory and of Intel's unified shared memory have in common.
namespace clcheck::layer {

/// Calls `allocate`, and again if blocks that were held back stood in its way. `kind` has all but the address and site.
void* allocateShared(std::string_view function, Allocation kind, cl_mem_flags flags,
                     const std::function<void*()>& allocate);

enum class Freeing {
    AtOnce,
    AfterItsCommands,  ///< The call waits for them.
    InQueue,
};

/// Has the driver's `release` called, now or later, unless the memory is freed already.
void freeShared(const void* pointer, std::string_view function, host::CallSite site, Freeing how,
                const std::function<void()>& release);

/// Reports a pointer into a block that has been freed. Otherwise adds the bytes to the command, if they lie in one
/// block.
bool touchShared(Call& call, const void* pointer, std::size_t size, host::Touch::Way way);

void copyShared(Call& call, cl_bool isBlocking, void* target, const void* source, std::size_t& size);
void fillShared(Call& call, void* target, const void* pattern, std::size_t patternBytes, std::size_t& size);

/// What the program is to be given in place of a function of cl_intel_unified_shared_memory; null for any other.
void* watchUnifiedMemory(cl_platform_id platform, const char* name, void* function);

}  // namespace clcheck::layer
