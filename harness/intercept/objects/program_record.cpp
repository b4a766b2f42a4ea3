#include "intercept/objects/program_record.hpp"

#include "intercept/layer/shared_model.hpp"
#include "intercept/objects/binary_sources.hpp"
#include "intercept/objects/weak_cache.hpp"

namespace clcheck::layer {

namespace {

std::atomic<bool> hasNewBuilds = false;

}  // namespace

ProgramRecord::ProgramRecord(Builds builds) : builds_(std::move(builds)) {
    hasNewBuilds = true;
}

std::vector<std::shared_ptr<ProgramRecord>> programsBuiltSinceLastLook() {
    return hasNewBuilds.exchange(false) ? allAttachments<ProgramRecord>()
                                        : std::vector<std::shared_ptr<ProgramRecord>>();
}

Builds ProgramRecord::builds() const {
    const std::lock_guard lock(mutex_);
    return builds_;
}

void ProgramRecord::setBuilds(Builds builds) {
    {
        const std::lock_guard lock(mutex_);
        builds_ = std::move(builds);
    }
    hasNewBuilds = true;
    dropWatchedKernels();
    const std::lock_guard lock(statesMutex_);
    states_.clear();
}

std::shared_ptr<const Build> ProgramRecord::buildFor(cl_device_id device) const {
    const std::lock_guard lock(mutex_);
    if (builds_.empty()) {
        return buildWithoutSource("calls that clcheck could not follow");
    }
    // A sub-device runs what was built for its parent.
    const auto build = builds_.find(device);
    return (build == builds_.end() ? builds_.begin() : build)->second;
}

std::shared_ptr<WatchedKernel> ProgramRecord::watchedKernelOf(const std::string& kernel, cl_context context,
                                                              cl_device_id device) {
    using Key = std::tuple<cl_context, cl_device_id, std::string, std::string>;
    const auto build = buildFor(device);
    const std::lock_guard lock(mutex_);
    auto& watched = kernels_[{device, kernel}];
    if (!watched) {
        watched = processWide<WeakCache<Key, WatchedKernel>>().obtain({context, device, build->fingerprint, kernel},
                                                                      build, kernel, context, device);
    }
    return watched;
}

void ProgramRecord::dropWatchedKernels() {
    decltype(kernels_) dropped;
    const std::lock_guard lock(mutex_);
    dropped.swap(kernels_);
}

std::shared_ptr<const ProgramState> ProgramRecord::stateOn(cl_device_id device,
                                                           const std::function<ProgramState()>& create) {
    const std::lock_guard lock(statesMutex_);
    auto& state = states_[device];
    if (!state) {
        state = std::make_shared<const ProgramState>(create());
    }
    return state;
}

std::shared_ptr<const Build> buildFrom(ProgramSource source) {
    std::string fingerprint = fingerprintOf(source);
    return std::make_shared<Build>(Build{.source = std::move(source), .fingerprint = std::move(fingerprint)});
}

std::shared_ptr<const Build> buildWithoutSource(const std::string& origin, const std::string& help) {
    return std::make_shared<Build>(
        Build{.fingerprint = origin, .obstacle = uncheckedBecause("its program was made from " + origin, help)});
}

}  // namespace clcheck::layer
