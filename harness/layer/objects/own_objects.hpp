#pragma once

#include <atomic>
#include <shared_mutex>
#include <thread>

#include "layer/hooks/intercept.hpp"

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

}  // namespace clcheck::layer
