#include "layer/hooks/build_callback.hpp"

#include <list>
#include <mutex>

#include "layer/launch/host_gates.hpp"

namespace clcheck::layer {
namespace {

struct AwaitedBuild {
    BuildCallback callback;
    std::function<void(cl_program)> prepare;
};

/// Drivers differ in whether a call that fails has its callback, so only the callback removes an entry.
struct AwaitedBuilds {
    std::mutex mutex;
    std::list<AwaitedBuild> all;
};

void CL_CALLBACK runBuildCallback(cl_program program, void* entry) {
    const AwaitedBuild build = *static_cast<const AwaitedBuild*>(entry);
    {
        auto& awaited = processWide<AwaitedBuilds>();
        const std::lock_guard lock(awaited.mutex);
        awaited.all.remove_if([&](const AwaitedBuild& other) { return &other == entry; });
    }
    if (build.prepare) {
        const OwnCalls own(true);
        contained([&] { build.prepare(program); });
    }
    const CallbackScope scope;
    build.callback.notify(program, build.callback.data);
}

}  // namespace

BuildCallback relayed(BuildCallback callback, std::function<void(cl_program)> prepare) {
    if (callback.notify == nullptr) {
        return callback;
    }
    auto& awaited = processWide<AwaitedBuilds>();
    const std::lock_guard lock(awaited.mutex);
    return {runBuildCallback, &awaited.all.emplace_back(AwaitedBuild{callback, std::move(prepare)})};
}

}  // namespace clcheck::layer
