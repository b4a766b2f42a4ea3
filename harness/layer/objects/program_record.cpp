#include "layer/objects/program_record.hpp"

#include "layer/model/shared_model.hpp"
#include "layer/objects/binary_sources.hpp"
#include "layer/objects/weak_cache.hpp"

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
    dropTwins();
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

std::shared_ptr<KernelTwin> ProgramRecord::twinOf(const std::string& kernel, cl_context context, cl_device_id device) {
    using Key = std::tuple<cl_context, cl_device_id, std::string, std::string>;
    const auto build = buildFor(device);
    const std::lock_guard lock(mutex_);
    auto& twin = twins_[{device, kernel}];
    if (!twin) {
        twin = processWide<WeakCache<Key, KernelTwin>>().obtain({context, device, build->fingerprint, kernel}, build,
                                                                kernel, context, device);
    }
    return twin;
}

void ProgramRecord::dropTwins() {
    decltype(twins_) dropped;
    const std::lock_guard lock(mutex_);
    dropped.swap(twins_);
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
