#include "intercept/capture/capture_range.hpp"

#include <fmt/format.h>

#include <atomic>
#include <mutex>
#include <set>

#include "cases/write/case_writer.hpp"
#include "core/support/error.hpp"
#include "intercept/capture/recorder.hpp"
#include "intercept/hooks/intercept.hpp"
#include "intercept/layer/settings.hpp"

namespace clcheck::layer {
namespace {

class RangeCase {
public:
    void add(const WatchedKernel& watched, const Capturable& launch) {
        if (!launch.obstacle.empty()) {
            throw Error(launch.obstacle);
        }
        recorder_.add(watched.source(), watched.signature(), launch.before,
                      launch.arguments ? &*launch.arguments : nullptr);
        const bool isFirst = !writer_;
        if (isFirst) {
            first_ = launch.numberInRange;
            folder_ = createCaptureFolder(fmt::format("launches-from-{}", first_));
            writer_.emplace(folder_, recorder_.recording, CaseWriter::Extent::Growing);
        }
        recorder_.recording.launchNumbers.push_back(launch.numberInRange);
        writer_->write(fmt::format("Launches {} to {}, captured on {}", first_, launch.numberInRange,
                                   launch.before.device.getInfo<CL_DEVICE_NAME>()),
                       whollyWrittenAfter(launch, recorder_.recording));
        if (isFirst) {
            announceCapture(folder_);
        }
    }

private:
    Recorder recorder_;
    std::optional<CaseWriter> writer_;
    std::filesystem::path folder_;
    std::uint64_t first_ = 0;
};

struct RangeState {
    LaunchNumbers wanted{settings().session.captureRange};
    std::atomic<std::uint64_t> launches = 0;
    std::atomic<bool> hasStopped = false;
    std::mutex mutex;
    RangeCase captured;
    std::set<std::string> leftOut;
};

}  // namespace

std::uint64_t countLaunchForRange(const std::string& kernel) {
    if (settings().session.captureRange.empty() || !settings().kernels.selects(kernel)) {
        return 0;
    }
    auto& state = processWide<RangeState>();
    const std::uint64_t number = ++state.launches;
    return state.wanted.contains(number) && !state.hasStopped ? number : 0;
}

void leaveOutOfCapturedRange(const Launch& launch) {
    auto& state = processWide<RangeState>();
    const std::lock_guard lock(state.mutex);
    if (state.leftOut.insert(launch.watched->name()).second) {
        settings().health->report(Trouble::Harmless,
                                  fmt::format("the capture lacks the unchecked launches of {}, first launch {}",
                                              launch.watched->name(), launch.numberInRange));
    }
}

void addToCapturedRange(const WatchedKernel& watched, const Capturable& launch) {
    auto& state = processWide<RangeState>();
    const std::lock_guard lock(state.mutex);
    try {
        if (!state.hasStopped) {
            state.captured.add(watched, launch);
        }
    } catch (const std::exception& failure) {
        state.hasStopped = true;
        settings().health->report(Trouble::Harmless,
                                  fmt::format("the capture stops at launch {}, of {}: {}", launch.numberInRange,
                                              watched.name(), inWords(failure)));
    }
}

}  // namespace clcheck::layer
