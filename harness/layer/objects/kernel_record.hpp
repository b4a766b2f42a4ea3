#pragma once

#include <cstddef>
#include <cstring>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "layer/objects/program_record.hpp"

namespace clcheck::layer {

/// What clSetKernelArg was given. Its meaning depends on the parameter.
struct RawArgument {
    enum class State { Unset, Set, SharedVirtualMemory };
    using PointerSetter = cl_int(CL_API_CALL*)(cl_kernel, cl_uint, const void*);

    State state = State::Unset;
    std::size_t size = 0;
    std::vector<std::byte> bytes;        ///< Empty when the value was null.
    PointerSetter setPointer = nullptr;  ///< The function that was given shared memory.

    /// The value as a handle; null if it cannot be one.
    template <typename Handle>
    [[nodiscard]] Handle handle() const {
        void* value = nullptr;
        if (bytes.size() == sizeof value) {
            std::memcpy(&value, bytes.data(), sizeof value);
        }
        return static_cast<Handle>(value);
    }
};

/// It has no lock, since OpenCL forbids setting a kernel's arguments while another thread uses it.
struct KernelRecord {
    using Grants = std::map<cl_kernel_exec_info, std::vector<std::byte>>;

    std::string name;
    cl_context context = nullptr;
    cl_program programHandle = nullptr;
    std::shared_ptr<ProgramRecord> program;
    std::vector<RawArgument> arguments;
    Grants sharedMemoryGrants;  ///< The settings by which it reaches SVM that is no argument.
};

inline Registry<cl_kernel, KernelRecord>& kernels() {
    return processWide<Registry<cl_kernel, KernelRecord>>();
}

void recordSharedPointer(cl_kernel kernel, cl_uint index, const void* pointer, RawArgument::PointerSetter setter);

}  // namespace clcheck::layer
