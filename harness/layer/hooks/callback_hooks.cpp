// Stands between the driver and the callbacks that belong to commands and contexts, to know when they can stall it.

#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <thread>

#include "device/describe.hpp"
#include "layer/hooks/hooks.hpp"
#include "layer/launch/host_gates.hpp"
#include "layer/objects/program_record.hpp"
#include "layer/settings.hpp"

namespace clcheck::layer {
namespace {

/// A first look at a source may need a probe kernel, for which a driver that is in a callback may have no thread left.
/// The answers are cached. Few programs are looked at, since most of a large library's never run.
void describeProgramsAhead() {
    constexpr std::size_t mostPrograms = 8;
    struct Described {
        std::mutex mutex;
        std::set<std::string> fingerprints;
    };
    auto& [mutex, fingerprints] = processWide<Described>();
    const std::unique_lock turn(mutex, std::try_to_lock);
    if (!turn || fingerprints.size() >= mostPrograms || mayDriverBeStalled() || settings().session.neverWaits) {
        return;
    }
    for (const auto& program : programs().all()) {
        for (const auto& [device, build] : program->builds()) {
            if (!build->obstacle && fingerprints.size() < mostPrograms &&
                fingerprints.insert(build->fingerprint).second) {
                describeProgram(build->source, cl::Device(device, true));
            }
        }
    }
}

/// Keeps a gate closed from the call that registers the callback until the callback has returned.
template <typename... Arguments>
struct GatedCallback {
    using Notifier = void(CL_CALLBACK*)(Arguments..., void*);

    /// `enrol(notifier, data)` is the driver's function.
    template <typename Enrol>
    static cl_int relay(Notifier notify, void* data, const Enrol& enrol) {
        if (notify == nullptr) {
            return enrol(notify, data);
        }
        contained(describeProgramsAhead);
        closeGate();
        auto* callback = new GatedCallback{notify, data};
        const cl_int status = enrol(run, callback);
        if (status != CL_SUCCESS) {
            delete callback;
            openGate();
        }
        return status;
    }

    static void CL_CALLBACK run(Arguments... arguments, void* self) {
        const std::unique_ptr<GatedCallback> callback(static_cast<GatedCallback*>(self));
        const CallbackScope scope;
        callback->notify(arguments..., callback->data);
        openGate();
    }

    Notifier notify;
    void* data;
};

void endNativeKernel() {
    countBorrowedThreads(-1);
    openGate();
}

void hookNativeKernels(Dispatch& table) {
    intercept<&Dispatch::clEnqueueNativeKernel>(
        table, [](auto next, auto queue, auto function, auto arguments, auto size, auto bufferCount, auto bufferList,
                  auto places, auto waitCount, auto waitList, cl_event* event) {
            closeGate();
            countBorrowedThreads(1);
            cl::Event done;
            const cl_int status =
                next(queue, function, arguments, size, bufferCount, bufferList, places, waitCount, waitList, &done());
            if (status != CL_SUCCESS) {
                endNativeKernel();
                return status;
            }
            contained([&] { done.setCallback(CL_COMPLETE, [](cl_event, cl_int, void*) { endNativeKernel(); }); });
            if (event != nullptr) {
                *event = std::exchange(done(), nullptr);
            }
            return status;
        });
}

using ErrorNotifier = void(CL_CALLBACK*)(const char*, const void*, size_t, void*);
using ErrorListener = std::pair<ErrorNotifier, void*>;

/// Programs abort in this callback, so it must not hear of a call of ours that the driver refuses.
void CL_CALLBACK tellOfError(const char* message, const void* details, size_t size, void* listener) {
    if (!OwnCalls::active()) {
        const CallbackScope scope;
        const auto& [notify, data] = *static_cast<const ErrorListener*>(listener);
        notify(message, details, size, data);
    }
}

/// Listeners are kept for good, as OpenCL 1.2 does not say when a context is gone.
ErrorListener relayErrors(ErrorNotifier notify, void* data) {
    struct Listeners {
        std::mutex mutex;
        std::map<std::pair<std::uintptr_t, void*>, ErrorListener> all;
    };
    if (notify == nullptr) {
        return {notify, data};
    }
    auto& listeners = processWide<Listeners>();
    const std::lock_guard lock(listeners.mutex);
    return {tellOfError, &(listeners.all[{reinterpret_cast<std::uintptr_t>(notify), data}] = {notify, data})};
}

void hookContextErrors(Dispatch& table) {
    intercept<&Dispatch::clCreateContext>(
        table, [](auto next, auto properties, auto count, auto devices, auto notify, void* data, cl_int* status) {
            const ErrorListener relay = relayErrors(notify, data);
            return next(properties, count, devices, relay.first, relay.second, status);
        });
    intercept<&Dispatch::clCreateContextFromType>(
        table, [](auto next, auto properties, auto type, auto notify, void* data, cl_int* status) {
            const ErrorListener relay = relayErrors(notify, data);
            return next(properties, type, relay.first, relay.second, status);
        });
}

/// After a build on the thread of an event callback, Intel's CPU runtime skips the launches of that queue in silence.
void moveOwnBuildsOutOfCallbacks(Dispatch& table) {
    static const auto build = table.clBuildProgram;
    table.clBuildProgram = [](auto... arguments) {
        if (!OwnCalls::active() || !insideCallback()) {
            return build(arguments...);
        }
        cl_int status = CL_OUT_OF_HOST_MEMORY;
        contained([&] {
            std::thread([&] {
                const OwnCalls own(true);
                status = build(arguments...);
            }).join();
        });
        return status;
    };
}

}  // namespace

void hookCallbacks(Dispatch& table) {
    moveOwnBuildsOutOfCallbacks(table);
    intercept<&Dispatch::clSetEventCallback>(table, [](auto next, auto event, cl_int when, auto notify, void* data) {
        return GatedCallback<cl_event, cl_int>::relay(
            notify, data, [&](auto notifier, void* relayed) { return next(event, when, notifier, relayed); });
    });
    intercept<&Dispatch::clEnqueueSVMFree>(table, [](auto next, auto queue, cl_uint count, void** pointers, auto notify,
                                                     void* data, auto... rest) {
        return GatedCallback<cl_command_queue, cl_uint, void**>::relay(notify, data, [&](auto notifier, void* relayed) {
            return next(queue, count, pointers, notifier, relayed, rest...);
        });
    });
    hookNativeKernels(table);
    hookContextErrors(table);
}

}  // namespace clcheck::layer
