#include "intercept/objects/own_objects.hpp"

#include <algorithm>

#include "intercept/callbacks/queue_blockers.hpp"
#include "intercept/launch/deferred_launches.hpp"
#include "intercept/layer/shared_model.hpp"
#include "intercept/objects/buffer_record.hpp"
#include "intercept/objects/program_record.hpp"

namespace clcheck::layer {
namespace {

/// A thread that keeps asking while others launch would have every checked kernel built again and again.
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

}  // namespace

void releaseOwnObjects() {
    collectFinishedLaunches();
    // While another thread launches, the count means nothing anyway.
    const std::unique_lock alone(ownObjects().users, std::try_to_lock);
    if (!alone || hasDeferredLaunches() || mayDriverBeStalled() || isPolledBesideLaunches()) {
        return;
    }
    ownObjects().lastLauncher = std::thread::id();
    for (const auto& program : allAttachments<ProgramRecord>()) {
        program->dropWatchedKernels();
    }
    for (const auto& buffer : allAttachments<BufferRecord>()) {
        buffer->written->moveToHost();
    }
    for (const auto& queue : allAttachments<QueueScratch>()) {
        queue->pool = nullptr;
    }
}

}  // namespace clcheck::layer
