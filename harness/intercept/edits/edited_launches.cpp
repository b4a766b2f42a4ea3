// The arguments of a kernel that is edited are held back until its launch, where all of them are known.

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstring>
#include <span>

#include "core/protocol/edit_request.hpp"
#include "core/support/mapped_file.hpp"
#include "intercept/edits/substitutes.hpp"

namespace clcheck::layer {
namespace {

using fix::ArgumentKind;

struct EditedKernel {
    fix::SeenCall launch;
    cl_kernel substitute = nullptr;
    bool holdsArguments = false;
};

using EditedKernels = std::map<cl_kernel, std::shared_ptr<EditedKernel>>;

/// Null for a handle that is no kernel.
std::shared_ptr<EditedKernel> editedKernel(cl_kernel kernel) {
    const std::lock_guard lock(editing().mutex);
    const auto known = processWide<EditedKernels>().find(kernel);
    return known == processWide<EditedKernels>().end() ? nullptr : known->second;
}

void followEditedKernel(cl_kernel handle, const EditedKernel* original = nullptr) {
    const auto edited = std::make_shared<EditedKernel>();
    BuiltProgram program;
    contained([&] {
        const OwnCalls own(true);
        const cl::Kernel kernel(handle, true);
        program = builtProgram(kernel.getInfo<CL_KERNEL_PROGRAM>()());
        edited->launch = {.kernel = kernel.getInfo<CL_KERNEL_FUNCTION_NAME>(), .sourceKey = program.sourceKey};
        edited->launch.arguments.resize(kernel.getInfo<CL_KERNEL_NUM_ARGS>());
    });
    edited->launch = original == nullptr ? edited->launch : original->launch;
    const fix::EditPlan& plan = editing().plan;
    if (program.substitute != nullptr) {
        edited->substitute = editing().below.clCreateKernel(program.substitute, edited->launch.kernel.c_str(), nullptr);
    }
    edited->holdsArguments = plan.records || edited->substitute != nullptr ||
                             std::ranges::count(plan.arguments, edited->launch.kernel, &fix::ArgumentEdit::kernel) != 0;
    std::unique_lock lock(editing().mutex);
    const auto earlier = std::exchange(processWide<EditedKernels>()[handle], edited);
    lock.unlock();
    if (earlier && earlier->substitute != nullptr) {
        editing().below.clReleaseKernel(earlier->substitute);
    }
}

/// Whether the call is held back.
bool noteArgument(cl_kernel kernel, cl_uint index, ArgumentKind kind, std::size_t size, const void* value) {
    constexpr std::size_t largestValue = 1 << 16;
    const auto edited = editedKernel(kernel);
    if (!edited || index >= edited->launch.arguments.size() || (value != nullptr && size > largestValue)) {
        return false;
    }
    fix::SeenArgument argument{value == nullptr ? ArgumentKind::Local : kind, siteOfCall(), {}, size};
    if (value != nullptr) {
        argument.bytes.assign(static_cast<const char*>(value), size);
    }
    if (cl_mem memory = nullptr; argument.kind == ArgumentKind::Value && size == sizeof(void*)) {
        std::memcpy(&memory, value, size);
        argument.memory = numberOfMemory(memory);
        argument.kind = argument.memory == 0 ? kind : ArgumentKind::Memory;
    }
    const std::lock_guard lock(editing().mutex);
    edited->launch.arguments[index] = std::move(argument);
    return edited->holdsArguments;
}

void* pointerIn(const fix::SeenArgument& argument) {
    void* pointer = nullptr;
    std::memcpy(&pointer, argument.bytes.data(), sizeof pointer);
    return pointer;
}

cl_int setHeldArgument(cl_kernel kernel, cl_uint index, const fix::SeenArgument& argument) {
    const Dispatch& below = editing().below;
    cl_mem memory = memoryWithNumber(argument.memory);
    switch (argument.kind) {
        case ArgumentKind::Unset:
            return CL_INVALID_KERNEL_ARGS;
        case ArgumentKind::Memory:
            return memory == nullptr ? CL_INVALID_MEM_OBJECT
                                     : below.clSetKernelArg(kernel, index, sizeof(void*), &memory);
        case ArgumentKind::Shared:
            return below.clSetKernelArgSVMPointer(kernel, index, pointerIn(argument));
        default:
            return below.clSetKernelArg(kernel, index, argument.size,
                                        argument.kind == ArgumentKind::Local ? nullptr : argument.bytes.data());
    }
}

cl_ulong bytesBehind(const fix::SeenArgument& argument) {
    constexpr cl_ulong unknown = cl_ulong{1} << 40U;
    if (argument.kind == ArgumentKind::Memory) {
        const OwnCalls own(true);
        return cl::Memory(memoryWithNumber(argument.memory), true).getInfo<CL_MEM_SIZE>();
    }
    return argument.kind == ArgumentKind::Local ? argument.size : unknown;
}

/// The two further arguments of a guarded kernel, for one launch.
class GuardArguments {
public:
    GuardArguments(cl_kernel kernel, const std::vector<fix::SeenArgument>& arguments) {
        const Dispatch& below = editing().below;
        cl_context context = nullptr;
        below.clGetKernelInfo(kernel, CL_KERNEL_CONTEXT, sizeof(void*), &context, nullptr);
        const auto bufferOf = [&](auto& words) {
            return below.clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, std::span(words).size_bytes(), words.data(),
                                        nullptr);
        };
        std::vector<cl_ulong> words{arguments.size()};
        for (const fix::SeenArgument& argument : arguments) {
            words.insert(words.end(), {bytesBehind(argument), 0});
        }
        sizes_ = bufferOf(words);
        std::unique_lock lock(editing().mutex);
        auto& table = processWide<std::map<cl_context, std::pair<std::once_flag, cl_mem>>>()[context];
        lock.unlock();
        std::call_once(table.first, [&] { table.second = bufferOf(editing().plan.table); });
        table_ = table.second;
        below.clSetKernelArg(kernel, static_cast<cl_uint>(arguments.size()), sizeof(void*), &table_);
        below.clSetKernelArg(kernel, static_cast<cl_uint>(arguments.size()) + 1, sizeof(void*), &sizes_);
    }
    ~GuardArguments() { editing().below.clReleaseMemObject(sizes_); }
    GuardArguments(const GuardArguments&) = delete;
    GuardArguments& operator=(const GuardArguments&) = delete;

    /// It does not wait, since that could hide a wait that the program lacks.
    void report(cl_command_queue queue) const {
        constexpr std::size_t bytes = fix::table::firstFreeWord * sizeof(cl_uint);
        static const auto* const file = new MappedFile(fix::tableFileIn(editing().folder), bytes);
        editing().below.clEnqueueReadBuffer(queue, table_, CL_FALSE, 0, bytes, file->as<void>(), 0, nullptr, nullptr);
    }

private:
    cl_mem table_ = nullptr;
    cl_mem sizes_ = nullptr;
};

template <typename Real>
void countNansIn(cl_command_queue queue, cl_mem buffer) {
    constexpr std::uint32_t mostBuffers = 256;
    static auto* const words =
        (new MappedFile(fix::nanFileIn(editing().folder), 2 * sizeof(std::uint32_t)))->as<std::uint32_t>();
    const Dispatch& below = editing().below;
    std::size_t size = 0;
    if (buffer == nullptr || words[1]++ >= mostBuffers ||
        below.clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof size, &size, nullptr) != CL_SUCCESS) {
        return;
    }
    std::vector<Real> values(size / sizeof(Real));
    below.clFinish(queue);
    below.clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, values.size() * sizeof(Real), values.data(), 0, nullptr,
                              nullptr);
    words[0] += static_cast<std::uint32_t>(std::ranges::count_if(values, [](Real value) { return std::isnan(value); }));
}

void actOnBuffers(cl_command_queue queue, const fix::SeenCall& launch, const std::vector<fix::SeenArgument>& arguments,
                  bool isAfterLaunch) {
    using fix::ArgumentAction;
    // Another value each time, in case the program compares two results with each other.
    static std::atomic<unsigned char> nonsense = 0;
    for (const fix::ArgumentEdit& edit : editing().plan.arguments) {
        if (!concerns(edit, launch) || isAfterLaunch == (edit.action == ArgumentAction::Clear)) {
            continue;
        }
        cl_mem buffer = memoryWithNumber(arguments[edit.index].memory);
        if (edit.action == ArgumentAction::Clear || edit.action == ArgumentAction::Spoil) {
            fillBuffer(queue, buffer, isAfterLaunch ? 0x41 + nonsense++ % 0x3e : 0);
        } else if (edit.action == ArgumentAction::CountNans) {
            (edit.givenType == Scalar::Double ? countNansIn<double> : countNansIn<float>)(queue, buffer);
        }
    }
}

void setSharedBlocksMapped(cl_command_queue queue, bool isMapped) {
    std::unique_lock lock(editing().mutex);
    const auto blocks = editing().mappedBlocks;
    lock.unlock();
    const Dispatch& below = editing().below;
    for (const auto& [block, size] : blocks) {
        isMapped ? below.clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, block, size, 0, nullptr, nullptr)
                 : below.clEnqueueSVMUnmap(queue, block, 0, nullptr, nullptr);
    }
}

struct LaunchEvents {
    cl_uint count;
    const cl_event* awaited;
    cl_event* own;
};

cl_int launchEdited(cl_command_queue queue, cl_kernel kernel, const EditedKernel& edited, const fix::CallFields& range,
                    const LaunchEvents& events) try {
    std::unique_lock lock(editing().mutex);
    fix::SeenCall launch = edited.launch;
    lock.unlock();
    launch.site = siteOfCall();
    launch.fields = range;
    const fix::CallFields fields = editedFields(launch);
    const auto arguments = applied(editing().plan.arguments, launch);
    kernel = edited.substitute != nullptr ? edited.substitute : kernel;
    for (cl_uint index = 0; edited.holdsArguments && index < arguments.size(); ++index) {
        if (const cl_int status = setHeldArgument(kernel, index, arguments[index]); status != CL_SUCCESS) {
            return status;
        }
    }
    std::optional<GuardArguments> guards;
    if (edited.substitute != nullptr && !editing().plan.table.empty()) {
        guards.emplace(kernel, arguments);
    }
    const auto origin = fields.triple(CallField::Origin0);
    const auto extent = fields.triple(CallField::Extent0);
    const auto group = fields.triple(CallField::Group0);
    actOnBuffers(queue, launch, arguments, false);
    setSharedBlocksMapped(queue, false);
    const cl_int status = withWaits(fields, queue, [&] {
        return editing().below.clEnqueueNDRangeKernel(
            queue, kernel, static_cast<cl_uint>(fields[CallField::Dimensions]),
            origin == decltype(origin){} ? nullptr : origin.data(), extent.data(),
            group == decltype(group){} ? nullptr : group.data(), events.count, events.awaited, events.own);
    });
    setSharedBlocksMapped(queue, true);
    actOnBuffers(queue, launch, arguments, true);
    if (guards) {
        guards->report(queue);
    }
    return status;
} catch (const std::exception&) {
    return CL_OUT_OF_RESOURCES;
}

void followKernelCreation(Dispatch& table) {
    editEntry<&Dispatch::clCreateKernel>(table, [](auto next, auto... arguments) {
        cl_kernel kernel = next(arguments...);
        if (kernel != nullptr) {
            followEditedKernel(kernel);
        }
        return kernel;
    });
    editEntry<&Dispatch::clCreateKernelsInProgram>(
        table, [](auto next, cl_program program, cl_uint room, cl_kernel* kernels, cl_uint* countOut) {
            cl_uint ownCount = 0;
            cl_uint* count = countOut != nullptr ? countOut : &ownCount;
            const cl_int status = next(program, room, kernels, count);
            for (cl_uint index = 0; status == CL_SUCCESS && kernels != nullptr && index < *count; ++index) {
                followEditedKernel(kernels[index]);
            }
            return status;
        });
    editEntry<&Dispatch::clCloneKernel>(table, [](auto next, cl_kernel original, cl_int* status) {
        cl_kernel clone = next(original, status);
        if (clone != nullptr) {
            followEditedKernel(clone, editedKernel(original).get());
        }
        return clone;
    });
}

}  // namespace

void editKernels(Dispatch& table) {
    followKernelCreation(table);
    editEntry<&Dispatch::clSetKernelArg>(
        table, [](auto next, cl_kernel kernel, cl_uint index, size_t size, const void* value) {
            return noteArgument(kernel, index, ArgumentKind::Value, size, value) ? CL_SUCCESS
                                                                                 : next(kernel, index, size, value);
        });
    editEntry<&Dispatch::clSetKernelArgSVMPointer>(
        table, [](auto next, cl_kernel kernel, cl_uint index, const void* pointer) {
            return noteArgument(kernel, index, ArgumentKind::Shared, sizeof pointer, &pointer)
                       ? CL_SUCCESS
                       : next(kernel, index, pointer);
        });
    editEntry<&Dispatch::clSetKernelExecInfo>(table, [](auto next, cl_kernel kernel, auto... setting) {
        const auto edited = editedKernel(kernel);
        return next(edited && edited->substitute != nullptr ? edited->substitute : kernel, setting...);
    });
    editEntry<&Dispatch::clEnqueueNDRangeKernel>(
        table, [](auto next, cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t* origin,
                  const size_t* extent, const size_t* group, auto... events) {
            const auto edited = editedKernel(kernel);
            if (!edited || extent == nullptr) {
                return next(queue, kernel, dimensions, origin, extent, group, events...);
            }
            fix::CallFields range;
            range[CallField::Dimensions] = dimensions;
            range.setAxes(CallField::Origin0, origin, dimensions);
            range.setAxes(CallField::Extent0, extent, dimensions);
            range.setAxes(CallField::Group0, group, dimensions);
            return launchEdited(queue, kernel, *edited, range, {events...});
        });
    editEntry<&Dispatch::clEnqueueTask>(table, [](auto next, cl_command_queue queue, cl_kernel kernel, auto... events) {
        fix::CallFields range;
        range[CallField::Dimensions] = range[CallField::Extent0] = range[CallField::Group0] = 1;
        const auto edited = editedKernel(kernel);
        return edited ? launchEdited(queue, kernel, *edited, range, {events...}) : next(queue, kernel, events...);
    });
}

}  // namespace clcheck::layer
