#include "intercept/callbacks/destructors.hpp"

#include <algorithm>
#include <map>
#include <mutex>

#include "intercept/callbacks/held_callbacks.hpp"
#include "intercept/callbacks/queue_blockers.hpp"
#include "intercept/launch/deferred_launches.hpp"

namespace clcheck::layer {
namespace {

struct Destructors {
    std::vector<std::function<void()>> callbacks;
    std::shared_ptr<host::Storage> storage;  ///< Of a memory object.
    host::CallSite released;
    std::shared_ptr<ThreadActivity> releaser;  ///< Null until then.

    void run() const {
        std::for_each(callbacks.rbegin(), callbacks.rend(), [](const auto& callback) { callback(); });
    }
};

/// They outlive the model's objects, which end with the program's references.
struct WatchedObjects {
    std::mutex mutex;
    std::map<const void*, Destructors> byHandle;
};

void runDestructors(const void* handle) {
    auto& watched = processWide<WatchedObjects>();
    std::unique_lock lock(watched.mutex);
    Destructors destructors = std::move(watched.byHandle[handle]);
    watched.byHandle.erase(handle);
    lock.unlock();

    host::Clock users;
    if (const Model model; const auto storage = std::move(destructors.storage)) {
        users.join(storage->users);
    }
    // If the last reference was ours, this thread is in a call where the program expects no callback.
    const bool isInOwnCall = OwnCalls::active();
    if (users.isEmpty() && !isInOwnCall) {
        const CallbackScope scope;
        destructors.run();
    } else {
        holdCallback({std::move(users), destructors.released,
                      destructors.releaser ? destructors.releaser : ThreadActivity::ofThisThread(),
                      [destructors] { destructors.run(); }});
    }
    if (destructors.releaser) {
        removeBlocker(Blocker::Callback);
    }
    if (isInOwnCall) {
        deliverAwaitedCallbacks();
    }
}

void addDestructor(Call& call, const void* handle, std::function<void()> callback) {
    auto& watched = processWide<WatchedObjects>();
    if (const std::lock_guard lock(watched.mutex); watched.byHandle.contains(handle)) {
        call.answer(CL_SUCCESS);
    }
    call.onSuccess = [&watched, handle, callback = std::move(callback)](void*) {
        const auto memory = detailsOf<host::Memory>(handle);
        const std::lock_guard lock(watched.mutex);
        Destructors& destructors = watched.byHandle[handle];
        destructors.callbacks.emplace_back(callback);
        destructors.storage = memory ? memory->storage : nullptr;
    };
}

}  // namespace

template <typename Handle>
void relayDestructor(Call& call, Handle handle, void(CL_CALLBACK*& notify)(Handle, void*), void* data) {
    if (notify == nullptr) {
        return;
    }
    addDestructor(call, handle, [notify, handle, data] { notify(handle, data); });
    notify = [](Handle dead, void*) { contained([&] { runDestructors(dead); }); };
}

template void relayDestructor(Call&, cl_mem, void(CL_CALLBACK*&)(cl_mem, void*), void*);
template void relayDestructor(Call&, cl_context, void(CL_CALLBACK*&)(cl_context, void*), void*);
template void relayDestructor(Call&, cl_program, void(CL_CALLBACK*&)(cl_program, void*), void*);

void expectDestructors(const void* handle, host::CallSite site) {
    auto& watched = processWide<WatchedObjects>();
    {
        const std::lock_guard lock(watched.mutex);
        const auto object = watched.byHandle.find(handle);
        if (object == watched.byHandle.end() || object->second.releaser) {
            return;
        }
        object->second.releaser = ThreadActivity::ofThisThread();
        object->second.released = site;
    }
    addBlocker(Blocker::Callback);
    // A deferred launch keeps its context alive, and the program may now wait for the callback with no further call.
    collectUnasked();
}

}  // namespace clcheck::layer
