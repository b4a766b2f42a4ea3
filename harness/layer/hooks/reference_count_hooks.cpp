// Some drivers count an object's children among its references. Before the program looks, the layer gives up the
// children that it made; they are made again when they are needed.

#include "layer/hooks/hooks.hpp"
#include "layer/launch/deferred_launches.hpp"
#include "layer/launch/host_gates.hpp"
#include "layer/objects/buffer_record.hpp"
#include "layer/objects/own_objects.hpp"
#include "layer/objects/program_record.hpp"

namespace clcheck::layer {
namespace {

/// A thread that keeps asking while others launch would have every twin built again and again.
bool isPolledBesideLaunches() {
    constexpr int mostRebuilds = 4;
    static int rebuilds = 0;
    const std::thread::id launcher = ownObjects().lastLauncher;
    if (launcher == std::thread::id() || launcher == std::this_thread::get_id()) {
        return false;
    }
    rebuilds = std::min(rebuilds + 1, mostRebuilds + 1);
    return rebuilds > mostRebuilds;
}

void releaseOwnObjects() {
    collectFinishedLaunches();
    // While another thread launches, the count means nothing anyway.
    const std::unique_lock alone(ownObjects().users, std::try_to_lock);
    if (!alone || hasDeferredLaunches() || mayDriverBeStalled() || isPolledBesideLaunches()) {
        return;
    }
    ownObjects().lastLauncher = std::thread::id();
    for (const auto& program : programs().all()) {
        program->dropTwins();
    }
    for (const auto& buffer : buffers().all()) {
        buffer->written->moveToHost();
    }
}

template <auto Entry, cl_uint CountQuery>
void hideOwnReferences(Dispatch& table) {
    before<Entry>(table, [](auto, cl_uint query, size_t, void* value, size_t*) {
        if (query == CountQuery && value != nullptr) {
            releaseOwnObjects();
        }
    });
}

}  // namespace

void hookReferenceCounts(Dispatch& table) {
    hideOwnReferences<&Dispatch::clGetContextInfo, CL_CONTEXT_REFERENCE_COUNT>(table);
    hideOwnReferences<&Dispatch::clGetCommandQueueInfo, CL_QUEUE_REFERENCE_COUNT>(table);
}

}  // namespace clcheck::layer
