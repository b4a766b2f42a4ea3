#include "intercept/callbacks/build_callback.hpp"

#include <list>
#include <mutex>
#include <thread>

#include "intercept/callbacks/queue_blockers.hpp"

namespace clcheck::layer {
namespace {

struct AwaitedBuild {
    BuildCallback notify;
    void* data;
    std::function<void(cl_program)> prepare;
    std::function<void()> finish;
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
    build.notify(program, build.data);
    contained(build.finish);
}

}  // namespace

void relayBuildCallback(BuildCallback& notify, void*& data, std::function<void(cl_program)> prepare,
                        std::function<void()> finish) {
    auto& awaited = processWide<AwaitedBuilds>();
    const std::lock_guard lock(awaited.mutex);
    data = &awaited.all.emplace_back(AwaitedBuild{notify, data, std::move(prepare), std::move(finish)});
    notify = runBuildCallback;
}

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

}  // namespace clcheck::layer
