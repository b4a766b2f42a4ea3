#include "driver/commands/group_size.hpp"

namespace clcheck {
namespace {

using SuggestGroupSize = cl_int(CL_API_CALL*)(cl_command_queue, cl_kernel, cl_uint, const std::size_t*,
                                              const std::size_t*, std::size_t*);

/// OpenCL 3.1 has the function of cl_khr_suggested_local_work_size without its suffix.
SuggestGroupSize suggestionOf(const cl::Device& device) {
    cl_platform_id platform = device.getInfo<CL_DEVICE_PLATFORM>();
    void* function = clGetExtensionFunctionAddressForPlatform(platform, "clGetKernelSuggestedLocalWorkSizeKHR");
    function = function != nullptr
                   ? function
                   : clGetExtensionFunctionAddressForPlatform(platform, "clGetKernelSuggestedLocalWorkSize");
    return reinterpret_cast<SuggestGroupSize>(function);
}

}  // namespace

Range withPlainGroupSize(Range range, const cl::CommandQueue& queue, cl_kernel plain,
                         const KernelSignature& signature) {
    if (range.local || !signature.effects.dependsOnGroupSize) {
        return range;
    }
    std::array<std::size_t, 3> sides{1, 1, 1};
    const SuggestGroupSize suggest = suggestionOf(queue.getInfo<CL_QUEUE_DEVICE>());
    if (suggest != nullptr && suggest(queue(), plain, range.dimensions, range.offset.data(), range.global.data(),
                                      sides.data()) == CL_SUCCESS) {
        range.local = sides;
    }
    return range;
}

}  // namespace clcheck
