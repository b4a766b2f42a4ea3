#include "intercept/layer/shared_model.hpp"

#include <unistd.h>

#include "core/support/console.hpp"
#include "intercept/hooks/intercept.hpp"
#include "intercept/layer/settings.hpp"
#include "intercept/process/call_stack.hpp"

namespace clcheck::layer {
namespace {

/// The child of a fork has a copy of the model, but none of the driver's threads, and maybe a lock that is held for
/// ever.
pid_t modelledProcess = 0;

bool onWatchedFree(std::uintptr_t block) {
    bool isKept = false;
    if (getpid() == modelledProcess) {
        contained([&] {
            const host::CallSite site = currentCallSite();
            isKept = Model().checker().free(block, site);
        });
    }
    return isKept;
}

/// This runs after the program's own exit handlers and static destructors, which may still wait for commands.
[[gnu::destructor]] void judgeAtExit() {
    if (getpid() == modelledProcess) {
        contained([] {
            const Model model;
            model.checker().exit();
            model->log.saveCounts();
        });
    }
}

}  // namespace

SharedModel::SharedModel()
    : memory(onWatchedFree, [this](Finding finding) { record({.finding = std::move(finding)}); }),
      checker(memory, [this](Finding finding) { record({.finding = std::move(finding)}); }),
      log(settings().session.findingFolder()) {
    modelledProcess = getpid();
}

HostRecord* SharedModel::record(const HostRecord& record) {
    if (!settings().session.checks.covers(record.finding)) {
        return nullptr;
    }
    HostRecord& kept = log.add(record);
    if (settings().session.announcesErrors && kept.finding.count == 1 && kept.finding.severity == Severity::Error) {
        printTo(stderr, "clcheck: {} in the host program; details follow when the program ends\n",
                nameOf(kept.finding.kind));
    }
    return &kept;
}

Model::Model() : shared_(processWide<SharedModel>()), lock_(shared_.mutex) {
    ++shared_.lockDepth;
}

Model::~Model() {
    if (--shared_.lockDepth == 0) {
        const OwnCalls own(true);
        const auto orphans = objects().takeOrphans();
        lock_.unlock();
    }
}

}  // namespace clcheck::layer
