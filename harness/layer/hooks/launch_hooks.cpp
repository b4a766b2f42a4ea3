#include <algorithm>
#include <span>

#include "layer/capture/capture_range.hpp"
#include "layer/hooks/hooks.hpp"
#include "layer/launch/checked_launch.hpp"
#include "layer/launch/deferred_launches.hpp"
#include "layer/objects/buffer_record.hpp"
#include "layer/objects/own_objects.hpp"
#include "layer/shared/addressed_launch.hpp"

namespace clcheck::layer {
namespace {

struct LaunchCall {
    cl_command_queue queue;
    cl_kernel kernel;
    std::optional<Range> range;  ///< Empty when it is invalid or has no work-items.
    cl_uint waitCount;
    const cl_event* waitList;
    cl_event* event;
};

std::optional<Range> rangeOf(cl_uint dimensions, const size_t* offset, const size_t* global, const size_t* local) {
    if (dimensions < 1 || dimensions > 3 || global == nullptr || std::count(global, global + dimensions, 0) != 0) {
        return std::nullopt;
    }
    Range range{.dimensions = dimensions};
    std::copy_n(global, dimensions, range.global.begin());
    if (offset != nullptr) {
        std::copy_n(offset, dimensions, range.offset.begin());
    }
    if (local != nullptr) {
        range.local = {1, 1, 1};
        std::copy_n(local, dimensions, range.local->begin());
    }
    return range;
}

/// Empty for a call that runs no kernel, and that is best answered by the driver.
std::optional<Launch> understand(const LaunchCall& call) try {
    Launch launch{.handle = call.kernel, .kernel = kernels().find(call.kernel)};
    if (!launch.kernel || !call.range || call.queue == nullptr || (call.waitCount == 0) != (call.waitList == nullptr)) {
        return std::nullopt;
    }
    launch.queue = cl::CommandQueue(call.queue, true);
    if (launch.queue.getInfo<CL_QUEUE_CONTEXT>()() != launch.kernel->context) {
        return std::nullopt;
    }
    for (cl_event event : std::span(call.waitList, call.waitCount)) {
        if (launch.waitFor.emplace_back(event, true).getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() < 0) {
            return std::nullopt;
        }
    }
    launch.device = launch.queue.getInfo<CL_QUEUE_DEVICE>()();
    launch.range = *call.range;
    launch.twin = launch.kernel->program->twinOf(launch.kernel->name, launch.kernel->context, launch.device);
    launch.twin->prepare();
    attachProgramState(launch);
    launch.number = ++launch.twin->results().launchesOfName;
    launch.numberInRange = countLaunchForRange(launch.twin->name());
    return launch;
} catch (const cl::Error&) {
    return std::nullopt;
}

/// Nothing is known of what a plain launch writes, so it counts as writing all that it could.
void markArgumentsWritten(const KernelRecord& kernel) {
    for (const RawArgument& argument : kernel.arguments) {
        markWhollyWritten(argument.handle<cl_mem>());
    }
}

/// The plain launch is also the answer to whatever goes wrong, so that the program gets the driver's own error code.
template <typename PlainLaunch>
cl_int launchKernel(const LaunchCall& call, const PlainLaunch& launchPlain) {
    std::optional<Launch> launch;
    Substitution substitution;
    contained([&] {
        const std::shared_lock inUse(ownObjects().users);
        ownObjects().lastLauncher = std::this_thread::get_id();
        collectFinishedLaunches();
        launch = understand(call);
        substitution = launch ? substitute(*launch) : Substitution{};
    });
    if (substitution.event() != nullptr) {
        if (call.event != nullptr) {
            *call.event = std::exchange(substitution.event(), nullptr);
        }
        return CL_SUCCESS;
    }
    const cl_int status = launchPlain(launch ? launch->handle : call.kernel);
    if (status == CL_SUCCESS && launch) {
        contained([&] {
            markArgumentsWritten(*launch->kernel);
            launch->witness.complete(launch->twin->signature(), {}, substitution.obstacles);
            launch->twin->recordLaunch(false, launch->number, substitution.obstacles, {});
            if (launch->numberInRange != 0) {
                leaveOutOfCapturedRange(*launch);
            }
        });
    }
    return status;
}

}  // namespace

void hookLaunches(Dispatch& table) {
    intercept<&Dispatch::clEnqueueNDRangeKernel>(
        table,
        [](auto next, cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t* offset,
           const size_t* global, const size_t* local, cl_uint waitCount, const cl_event* waitList, cl_event* event) {
            return launchKernel({queue, kernel, rangeOf(dimensions, offset, global, local), waitCount, waitList, event},
                                [&](cl_kernel plain) {
                                    return next(queue, plain, dimensions, offset, global, local, waitCount, waitList,
                                                event);
                                });
        });
    intercept<&Dispatch::clEnqueueTask>(table, [](auto next, cl_command_queue queue, cl_kernel kernel,
                                                  cl_uint waitCount, const cl_event* waitList, cl_event* event) {
        return launchKernel({queue, kernel, Range{.local = {{1, 1, 1}}, .isTask = true}, waitCount, waitList, event},
                            [&](cl_kernel plain) { return next(queue, plain, waitCount, waitList, event); });
    });
}

}  // namespace clcheck::layer
