#pragma once

#include <atomic>
#include <shared_mutex>
#include <thread>

#include "driver/commands/scratch_pool.hpp"
#include "intercept/hooks/intercept.hpp"
#include "intercept/model/objects.hpp"

namespace clcheck::layer {

/// Guards the OpenCL objects that the layer makes for itself.
struct OwnObjects {
    /// Shared by whoever uses them. They are given up only when nobody does.
    std::shared_mutex users;
    std::atomic<std::thread::id> lastLauncher;  ///< No thread, if there was no launch since they were given up.
};

inline OwnObjects& ownObjects() {
    return processWide<OwnObjects>();
}

/// What is attached to an in-order queue. Its next launch can use these buffers while the last has yet to run.
struct QueueScratch {
    static constexpr auto owner = host::ObjectType::Queue;

    std::shared_ptr<ScratchPool> pool;
};

/// Some drivers count an object's children among its references. Before the program looks, the layer gives up the
/// children that it made; they are made again when they are needed.
void releaseOwnObjects();

}  // namespace clcheck::layer
