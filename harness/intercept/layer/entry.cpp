// The two functions by which an ICD loader takes in a layer (cl_loader_layers).

#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <cstring>

#include "driver/builds/build_timer.hpp"
#include "driver/commands/own_wait.hpp"
#include "intercept/callbacks/held_callbacks.hpp"
#include "intercept/callbacks/queue_blockers.hpp"
#include "intercept/edits/edit_hooks.hpp"
#include "intercept/hooks/hook.hpp"
#include "intercept/launch/deferred_launches.hpp"
#include "intercept/layer/settings.hpp"
#include "intercept/lineage/expectation.hpp"
#include "intercept/lineage/keeping.hpp"

namespace clcheck::layer {
namespace {

constexpr cl_uint dispatchEntries = sizeof(Dispatch) / sizeof(void*);

/// `exec` raises the stack limit, but under an unlimited one new threads get a small stack.
void enlargeThreadStacks() {
    pthread_attr_t attributes;
    std::size_t size = 0;
    pthread_getattr_default_np(&attributes);
    pthread_attr_getstacksize(&attributes, &size);
    pthread_attr_setstacksize(&attributes, std::max(size, kernelStackBytes));
    pthread_setattr_default_np(&attributes);
    pthread_attr_destroy(&attributes);
}

void leaveParentsWork() {
    forgetDeferredLaunches();
    forgetHeldCallbacks();
    forgetOtherThreadsBlockers();
}

void prepareProcess() {
    enlargeThreadStacks();
    watchForStalls(mayDriverBeStalled);
    watchBuilds([](bool isStart) { settings().activity->setBuilding(isStart); });
    pthread_atfork(nullptr, nullptr, leaveParentsWork);
}

cl_int answerLayerQuery(const void* answer, std::size_t size, std::size_t room, void* value, std::size_t* sizeOut) {
    if (value != nullptr) {
        if (room < size) {
            return CL_INVALID_VALUE;
        }
        std::memcpy(value, answer, size);
    }
    if (sizeOut != nullptr) {
        *sizeOut = size;
    }
    return CL_SUCCESS;
}

}  // namespace
}  // namespace clcheck::layer

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the header's are not in our style.
cl_int clGetLayerInfo(cl_layer_info query, size_t room, void* value, size_t* sizeOut) {
    using clcheck::layer::answerLayerQuery;
    constexpr cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    switch (query) {
        case CL_LAYER_API_VERSION:
            return answerLayerQuery(&version, sizeof version, room, value, sizeOut);
        case CL_LAYER_NAME:
            return answerLayerQuery("clcheck", sizeof "clcheck", room, value, sizeOut);
        default:
            return CL_INVALID_VALUE;
    }
}

cl_int clInitLayer(cl_uint entries, const cl_icd_dispatch* target, cl_uint* entriesOut,
                   const cl_icd_dispatch** tableOut) {
    using namespace clcheck::layer;
    if (target == nullptr || entriesOut == nullptr || tableOut == nullptr) {
        return CL_INVALID_VALUE;
    }
    // The hooks have one next layer, so a second loader in the process is turned away.
    static std::atomic_flag isInUse;
    bool hasSession = false;
    if (!isInUse.test_and_set()) {
        contained([&] {
            joinEdits();
            hasSession = joinSession();
        });
    }
    if (!hasSession) {
        return CL_INVALID_OPERATION;
    }
    static Dispatch table{};
    *entriesOut = std::min(entries, dispatchEntries);
    std::memcpy(&table, target, *entriesOut * sizeof(void*));
    prepareProcess();
    if (wantsChecks()) {
        installHooks(table);
    }
    installEdits(table);
    *tableOut = &table;
    return CL_SUCCESS;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

// NOLINTBEGIN(readability-identifier-naming): <clcheck/expect.h> looks for these names.
extern "C" void clcheck_layer_keep_lineages() {
    clcheck::layer::startKeepingLineage();
}

extern "C" int clcheck_layer_expect(const clcheck_expectation* expectation) {
    using namespace clcheck::layer;
    int outcome = CLCHECK_NOT_COMPARED;
    const OwnCalls own(true);
    contained([&] { outcome = checkExpectation(*expectation); });
    return outcome;
}
// NOLINTEND(readability-identifier-naming)
