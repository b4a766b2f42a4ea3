#include "engine/replay/replay.hpp"

#include <utility>

namespace clcheck {

void Replay::runTransfers() {
    for (; nextTransfer_ < recording_.transfers.size(); ++nextTransfer_) {
        const Transfer& transfer = recording_.transfers[nextTransfer_];
        if (transfer.launchesBefore > nextLaunch_) {
            return;
        }
        if (transfer.direction != Transfer::Direction::Read) {
            memory_.carryOut(transfer);
            if (onChange) {
                onChange(transfer);
            }
        } else {
            outputs_.contents[transfer.buffer] = memory_.read(transfer.buffer);
            outputs_.writtenMaps[transfer.buffer] = memory_.readWrittenMap(transfer.buffer);
        }
    }
}

void Replay::runLaunches(std::size_t count) {
    for (; nextLaunch_ < count; ++nextLaunch_) {
        runTransfers();
        runner_(nextLaunch_, memory_);
    }
}

PassOutputs Replay::finish() {
    runLaunches(recording_.launches.size());
    runTransfers();
    return std::exchange(outputs_, {});
}

void Replay::restart(LaunchRunner runner) {
    memory_.resetForPlainLaunches();
    runner_ = std::move(runner);
    nextLaunch_ = nextTransfer_ = 0;
}

}  // namespace clcheck
