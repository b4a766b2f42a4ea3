#include "diagnose/refusals/status_codes.hpp"

#include <algorithm>
#include <array>

#include "core/support/opencl_types.hpp"

namespace clcheck {
namespace {

struct StatusCode {
    int status;
    std::string_view name;
    std::string_view meaning;
};

#define CLCHECK_STATUS(code, meaning) \
    { code, #code, meaning }
constexpr auto statusCodes = std::to_array<StatusCode>({
    CLCHECK_STATUS(CL_DEVICE_NOT_FOUND, "the platform has no device of that type"),
    CLCHECK_STATUS(CL_DEVICE_NOT_AVAILABLE, "the device is not available at present"),
    CLCHECK_STATUS(CL_COMPILER_NOT_AVAILABLE, "the device has no compiler"),
    CLCHECK_STATUS(CL_MEM_OBJECT_ALLOCATION_FAILURE, "the device has no room for a memory object"),
    CLCHECK_STATUS(CL_OUT_OF_RESOURCES, "the device lacks a resource, or an earlier kernel has faulted on it"),
    CLCHECK_STATUS(CL_OUT_OF_HOST_MEMORY, "the driver has run out of the host's memory"),
    CLCHECK_STATUS(CL_PROFILING_INFO_NOT_AVAILABLE,
                   "the command is not over, or its queue lacks CL_QUEUE_PROFILING_ENABLE"),
    CLCHECK_STATUS(CL_MEM_COPY_OVERLAP, "the source and the target overlap"),
    CLCHECK_STATUS(CL_IMAGE_FORMAT_MISMATCH, "the images have different formats"),
    CLCHECK_STATUS(CL_IMAGE_FORMAT_NOT_SUPPORTED, "the device does not support the image's format"),
    CLCHECK_STATUS(CL_BUILD_PROGRAM_FAILURE, "the source does not build"),
    CLCHECK_STATUS(CL_MAP_FAILURE, "the driver cannot map the region into the host's memory"),
    CLCHECK_STATUS(CL_MISALIGNED_SUB_BUFFER_OFFSET,
                   "a sub-buffer does not start at a multiple of CL_DEVICE_MEM_BASE_ADDR_ALIGN"),
    CLCHECK_STATUS(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, "a command that it waits for has failed"),
    CLCHECK_STATUS(CL_COMPILE_PROGRAM_FAILURE, "the source does not compile"),
    CLCHECK_STATUS(CL_LINKER_NOT_AVAILABLE, "the device has no linker"),
    CLCHECK_STATUS(CL_LINK_PROGRAM_FAILURE, "the programs do not link"),
    CLCHECK_STATUS(CL_DEVICE_PARTITION_FAILED, "the device cannot be partitioned in that way"),
    CLCHECK_STATUS(CL_KERNEL_ARG_INFO_NOT_AVAILABLE, "the program was not built with `-cl-kernel-arg-info`"),
    CLCHECK_STATUS(CL_INVALID_VALUE, "an argument has a value that the call does not take"),
    CLCHECK_STATUS(CL_INVALID_DEVICE_TYPE, "the device type is not a valid one"),
    CLCHECK_STATUS(CL_INVALID_PLATFORM, "the platform is not a valid one"),
    CLCHECK_STATUS(CL_INVALID_DEVICE, "a device is not valid, or does not belong to the context"),
    CLCHECK_STATUS(CL_INVALID_CONTEXT, "the context is not valid, or the objects belong to different ones"),
    CLCHECK_STATUS(CL_INVALID_QUEUE_PROPERTIES, "the device does not support those queue properties"),
    CLCHECK_STATUS(CL_INVALID_COMMAND_QUEUE,
                   "the queue is not valid, which some drivers also say after a kernel has faulted"),
    CLCHECK_STATUS(CL_INVALID_HOST_PTR, "the host pointer does not agree with the flags"),
    CLCHECK_STATUS(CL_INVALID_MEM_OBJECT, "a memory object is not valid, or not of the type that is needed"),
    CLCHECK_STATUS(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "the image format is not a valid one"),
    CLCHECK_STATUS(CL_INVALID_IMAGE_SIZE, "the device does not support an image of that size"),
    CLCHECK_STATUS(CL_INVALID_SAMPLER, "the sampler is not valid"),
    CLCHECK_STATUS(CL_INVALID_BINARY, "a binary is damaged, or was made for another device or driver"),
    CLCHECK_STATUS(CL_INVALID_BUILD_OPTIONS, "the driver does not accept the build options"),
    CLCHECK_STATUS(CL_INVALID_PROGRAM, "the program is not valid"),
    CLCHECK_STATUS(CL_INVALID_PROGRAM_EXECUTABLE, "the program has not been built for the device"),
    CLCHECK_STATUS(CL_INVALID_KERNEL_NAME, "the program has no kernel of that name"),
    CLCHECK_STATUS(CL_INVALID_KERNEL_DEFINITION, "the kernel's parameters differ between the program's devices"),
    CLCHECK_STATUS(CL_INVALID_KERNEL, "the kernel is not valid"),
    CLCHECK_STATUS(CL_INVALID_ARG_INDEX, "the kernel has no argument of that number"),
    CLCHECK_STATUS(CL_INVALID_ARG_VALUE, "the value does not suit the parameter"),
    CLCHECK_STATUS(CL_INVALID_ARG_SIZE, "the size is not that of the parameter"),
    CLCHECK_STATUS(CL_INVALID_KERNEL_ARGS, "an argument of the kernel is not set"),
    CLCHECK_STATUS(CL_INVALID_WORK_DIMENSION, "the number of dimensions is not one that the device takes"),
    CLCHECK_STATUS(CL_INVALID_WORK_GROUP_SIZE, "the group size does not suit the launch, the kernel or the device"),
    CLCHECK_STATUS(CL_INVALID_WORK_ITEM_SIZE, "a side of the group is larger than the device allows"),
    CLCHECK_STATUS(CL_INVALID_GLOBAL_OFFSET, "the global offset takes ids beyond the device's range"),
    CLCHECK_STATUS(CL_INVALID_EVENT_WAIT_LIST, "the wait list is not valid"),
    CLCHECK_STATUS(CL_INVALID_EVENT, "an event is not valid"),
    CLCHECK_STATUS(CL_INVALID_OPERATION, "the objects' state, their flags or the device does not allow it"),
    CLCHECK_STATUS(CL_INVALID_GL_OBJECT, "the OpenGL object is not valid"),
    CLCHECK_STATUS(CL_INVALID_BUFFER_SIZE, "the size is 0, or more than a device can allocate at once"),
    CLCHECK_STATUS(CL_INVALID_MIP_LEVEL, "the mipmap level is not valid"),
    CLCHECK_STATUS(CL_INVALID_GLOBAL_WORK_SIZE, "the global size is missing, 0 or beyond the device's range"),
    CLCHECK_STATUS(CL_INVALID_PROPERTY, "a property is unknown, repeated or has a wrong value"),
    CLCHECK_STATUS(CL_INVALID_IMAGE_DESCRIPTOR, "the image's description is not valid"),
    CLCHECK_STATUS(CL_INVALID_COMPILER_OPTIONS, "the driver does not accept the compiler options"),
    CLCHECK_STATUS(CL_INVALID_LINKER_OPTIONS, "the driver does not accept the linker options"),
    CLCHECK_STATUS(CL_INVALID_DEVICE_PARTITION_COUNT, "the device cannot be split into so many parts"),
    CLCHECK_STATUS(CL_INVALID_PIPE_SIZE, "the pipe's packet size or count is 0 or too large"),
    CLCHECK_STATUS(CL_INVALID_DEVICE_QUEUE, "the queue is not one on the device"),
    CLCHECK_STATUS(CL_INVALID_SPEC_ID, "the program has no specialisation constant of that number"),
    CLCHECK_STATUS(CL_MAX_SIZE_RESTRICTION_EXCEEDED, "an argument is larger than the kernel declares that it may be"),
});
#undef CLCHECK_STATUS

}  // namespace

std::string openClErrorName(int status) {
    const auto* code = std::ranges::find(statusCodes, status, &StatusCode::status);
    return code == statusCodes.end() ? "OpenCL error " + std::to_string(status) : std::string(code->name);
}

std::string_view openClErrorMeaning(int status) {
    const auto* code = std::ranges::find(statusCodes, status, &StatusCode::status);
    return code == statusCodes.end() ? "the code is the driver's own" : code->meaning;
}

}  // namespace clcheck
