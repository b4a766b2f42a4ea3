// An object that the program has given up dies with the last command that uses it, and its destructor callbacks then
// run on one of the driver's threads.

#include <algorithm>
#include <chrono>
#include <functional>
#include <future>
#include <map>
#include <mutex>
#include <thread>
#include <vector>

#include "layer/hooks/hooks.hpp"
#include "layer/launch/deferred_launches.hpp"
#include "layer/launch/host_gates.hpp"

namespace clcheck::layer {
namespace {

struct Destructors {
    std::vector<std::function<void()>> callbacks;
    /// The program had at least one when it set the first callback.
    long knownReferences = 1;
    bool holdsGate = false;

    void run() const {
        const CallbackScope scope;
        std::for_each(callbacks.rbegin(), callbacks.rend(), [](const auto& callback) { callback(); });
        if (holdsGate) {
            openGate();
        }
    }
};

struct WatchedObjects {
    std::mutex mutex;
    std::map<const void*, Destructors> byHandle;
};

template <typename Handle>
void CL_CALLBACK runDestructors(Handle handle, void* /*data*/) {
    auto& watched = processWide<WatchedObjects>();
    std::unique_lock lock(watched.mutex);
    const Destructors destructors = std::move(watched.byHandle[handle]);
    watched.byHandle.erase(handle);
    lock.unlock();
    if (!OwnCalls::active()) {
        destructors.run();
        return;
    }
    // The last reference was ours, so this thread is in a call where the program expects no callback and may hold its
    // lock.
    contained([&] {
        std::packaged_task<void()> task([destructors] { destructors.run(); });
        const auto finished = task.get_future();
        std::thread(std::move(task)).detach();
        finished.wait_for(std::chrono::milliseconds(200));
    });
}

/// True when the program may have given up its last reference.
bool countReference(const void* handle, int change) {
    auto& watched = processWide<WatchedObjects>();
    {
        const std::lock_guard lock(watched.mutex);
        const auto object = watched.byHandle.find(handle);
        if (object == watched.byHandle.end()) {
            return false;
        }
        Destructors& destructors = object->second;
        destructors.knownReferences += change;
        if (destructors.knownReferences > 0 || std::exchange(destructors.holdsGate, true)) {
            return false;
        }
    }
    closeGate();
    return true;
}

template <typename Handle, auto SetCallback, auto Retain, auto Release>
void hookDestructorsOf(Dispatch& table) {
    intercept<SetCallback>(table, [](auto next, Handle handle, auto notify, void* data) {
        if (notify == nullptr) {
            return next(handle, notify, data);
        }
        auto& watched = processWide<WatchedObjects>();
        std::unique_lock lock(watched.mutex);
        if (!watched.byHandle.contains(handle)) {
            // The driver may hold locks of its own when it calls runDestructors for another object.
            lock.unlock();
            if (const cl_int status = next(handle, runDestructors<Handle>, nullptr); status != CL_SUCCESS) {
                return status;
            }
            lock.lock();
        }
        watched.byHandle[handle].callbacks.emplace_back([=] { notify(handle, data); });
        return CL_SUCCESS;
    });
    after<Retain>(table, [](Handle handle) { countReference(handle, 1); });
    before<Release>(table, [](Handle handle) {
        // A deferred launch keeps its context alive, and the program may now wait for the callback with no further
        // call.
        if (countReference(handle, -1) && std::is_same_v<Handle, cl_context>) {
            collectUnasked();
        }
    });
}

}  // namespace

void hookDestructors(Dispatch& table) {
    hookDestructorsOf<cl_mem, &Dispatch::clSetMemObjectDestructorCallback, &Dispatch::clRetainMemObject,
                      &Dispatch::clReleaseMemObject>(table);
    hookDestructorsOf<cl_context, &Dispatch::clSetContextDestructorCallback, &Dispatch::clRetainContext,
                      &Dispatch::clReleaseContext>(table);
    hookDestructorsOf<cl_program, &Dispatch::clSetProgramReleaseCallback, &Dispatch::clRetainProgram,
                      &Dispatch::clReleaseProgram>(table);
}

}  // namespace clcheck::layer
