// cl_intel_unified_shared_memory. Programs call extension functions past every layer, so they are given ours instead.

#include <cstring>

#include "intercept/hooks/hook.hpp"
#include "intercept/hooks/kernel_arguments.hpp"
#include "intercept/hooks/shared_blocks.hpp"
#include "intercept/process/call_stack.hpp"

namespace clcheck::layer {
namespace {

#define CLCHECK_UNIFIED_FUNCTIONS(ONE) \
    ONE(clHostMemAllocINTEL)           \
    ONE(clDeviceMemAllocINTEL)         \
    ONE(clSharedMemAllocINTEL)         \
    ONE(clMemFreeINTEL)                \
    ONE(clMemBlockingFreeINTEL)        \
    ONE(clSetKernelArgMemPointerINTEL) \
    ONE(clEnqueueMemFillINTEL)         \
    ONE(clEnqueueMemsetINTEL)          \
    ONE(clEnqueueMemcpyINTEL)          \
    ONE(clEnqueueMemAdviseINTEL)       \
    ONE(clEnqueueMigrateMemINTEL)

struct Unified {
#define CLCHECK_MEMBER(name) name##_fn name = nullptr;
    CLCHECK_UNIFIED_FUNCTIONS(CLCHECK_MEMBER)
#undef CLCHECK_MEMBER
};

#define CLCHECK_UNIFIED(function) &Unified::function, #function

/// The functions that each platform has given out; under null, those that were asked for without a platform.
struct UnifiedDrivers {
    std::mutex mutex;
    std::map<cl_platform_id, Unified> functions;
};

cl_platform_id platformOf(cl_context context) {
    return cl::Context(context, true).getInfo<CL_CONTEXT_DEVICES>().at(0).getInfo<CL_DEVICE_PLATFORM>();
}

cl_platform_id platformOf(cl_command_queue queue) {
    return platformOf(cl::CommandQueue(queue, true).getInfo<CL_QUEUE_CONTEXT>()());
}

cl_platform_id platformOf(cl_kernel kernel) {
    return platformOf(cl::Kernel(kernel, true).getInfo<CL_KERNEL_CONTEXT>()());
}

template <auto Entry>
auto driversFunction(auto handle) {
    auto& drivers = processWide<UnifiedDrivers>();
    std::unique_lock lock(drivers.mutex);
    cl_platform_id platform = nullptr;
    if (drivers.functions.size() > 1 && handle != nullptr) {
        lock.unlock();
        const OwnCalls own(true);
        contained([&] { platform = platformOf(handle); });
        lock.lock();
    }
    // For a handle of none of them, any one gives the error.
    std::decay_t<decltype(Unified{}.*Entry)> function = nullptr;
    for (const auto& [owner, functions] : drivers.functions) {
        if (functions.*Entry != nullptr && (function == nullptr || owner == platform)) {
            function = functions.*Entry;
        }
    }
    return function;
}

cl_int CL_API_CALL setUnifiedPointer(cl_kernel kernel, cl_uint index, const void* pointer) {
    return driversFunction<&Unified::clSetKernelArgMemPointerINTEL>(kernel)(kernel, index, pointer);
}

template <auto Entry>
void passToDrivers(Unified& table) {
    table.*Entry = [](auto handle, auto... others) { return driversFunction<Entry>(handle)(handle, others...); };
}

template <auto Entry, FunctionName Name, bool IsOnDevice = false>
void hookUnifiedAllocation(Unified& table) {
    intercept<Entry>(table, [](auto next, cl_context context, auto... others) {
        // The alignment and the status come after it.
        const std::size_t size = std::get<sizeof...(others) - 3>(std::tie(others...));
        return allocateShared(
            Name.letters, {.block = {.size = size}, .context = context, .isUnified = true, .isOnDevice = IsOnDevice},
            CL_MEM_READ_WRITE, [&] { return next(context, others...); });
    });
}

template <auto Entry, FunctionName Name, Freeing How>
void hookUnifiedFree(Unified& table) {
    intercept<Entry>(table, [](auto next, cl_context context, void* pointer) {
        const auto status = std::make_shared<cl_int>(CL_SUCCESS);
        freeShared(pointer, Name.letters, currentCallSite(), How, [=] { *status = next(context, pointer); });
        return *status;
    });
}

Unified hookedUnifiedFunctions() {
    Unified table;
#define CLCHECK_PASS(name) passToDrivers<&Unified::name>(table);
    CLCHECK_UNIFIED_FUNCTIONS(CLCHECK_PASS)
#undef CLCHECK_PASS
    hookUnifiedAllocation<CLCHECK_UNIFIED(clHostMemAllocINTEL)>(table);
    hookUnifiedAllocation<CLCHECK_UNIFIED(clDeviceMemAllocINTEL), true>(table);
    hookUnifiedAllocation<CLCHECK_UNIFIED(clSharedMemAllocINTEL)>(table);
    hookUnifiedFree<CLCHECK_UNIFIED(clMemFreeINTEL), Freeing::AtOnce>(table);
    hookUnifiedFree<CLCHECK_UNIFIED(clMemBlockingFreeINTEL), Freeing::AfterItsCommands>(table);

    hook<CLCHECK_UNIFIED(clSetKernelArgMemPointerINTEL)>(
        table, [](Call& call, auto... arguments) { setSharedArgument(call, setUnifiedPointer, arguments...); });
    hook<CLCHECK_UNIFIED(clEnqueueMemFillINTEL)>(
        table, [](Call& call, auto, void* target, const void* pattern, size_t patternBytes, size_t& size, auto...) {
            fillShared(call, target, pattern, patternBytes, size);
        });
    hook<CLCHECK_UNIFIED(clEnqueueMemsetINTEL)>(table, [](Call& call, auto, void* target, cl_int& value, size_t& size,
                                                          auto...) { fillShared(call, target, &value, 1, size); });
    hook<CLCHECK_UNIFIED(clEnqueueMemcpyINTEL)>(
        table, [](Call& call, auto, cl_bool isBlocking, void* target, const void* source, size_t& size, auto...) {
            copyShared(call, isBlocking, target, source, size);
        });
    hook<CLCHECK_UNIFIED(clEnqueueMemAdviseINTEL)>(table);
    hook<CLCHECK_UNIFIED(clEnqueueMigrateMemINTEL)>(table);
    return table;
}

}  // namespace

void* watchUnifiedMemory(cl_platform_id platform, const char* name, void* function) {
    static const Unified hooked = hookedUnifiedFunctions();
    if (function == nullptr) {
        return nullptr;
    }
    const auto replace = [&]<typename Function>(Function Unified::*entry) {
        auto& drivers = processWide<UnifiedDrivers>();
        const std::lock_guard lock(drivers.mutex);
        drivers.functions[platform].*entry = reinterpret_cast<Function>(function);
        return reinterpret_cast<void*>(hooked.*entry);
    };
#define CLCHECK_WATCH(entry)              \
    if (std::strcmp(name, #entry) == 0) { \
        return replace(&Unified::entry);  \
    }
    CLCHECK_UNIFIED_FUNCTIONS(CLCHECK_WATCH)
#undef CLCHECK_WATCH
    return nullptr;
}

}  // namespace clcheck::layer
