#include "intercept/lineage/lineage.hpp"

#include <atomic>

namespace clcheck::layer {
namespace {

std::atomic<std::size_t> bytesInSteps = 0;

}  // namespace

LineageStep::LineageStep(Action done, std::vector<StepPointer> earlier)
    : action(std::move(done)), before(std::move(earlier)) {
    if (const auto* contents = std::get_if<ContentsStep>(&action)) {
        ownBytes_ = contents->buffer.contents.bytes.size();
    } else if (const auto* transfer = std::get_if<Transfer>(&action)) {
        ownBytes_ = transfer->bytes.size();
    }
    std::size_t joining = 0;
    for (const StepPointer& step : before) {
        depth_ = std::max(depth_, step->depth_ + 1);
        bytesOnTheWay_ = std::max(bytesOnTheWay_, step->bytesOnTheWay_);
        joining += step->ownBytes_;
    }
    bytesOnTheWay_ += joining;
    bytesInSteps += ownBytes_;
}

LineageStep::~LineageStep() {
    bytesInSteps -= ownBytes_;
}

std::size_t LineageStep::bytesKept() {
    return bytesInSteps;
}

std::uint64_t LineageStep::nextOrder() {
    static std::atomic<std::uint64_t> count = 0;
    return ++count;
}

bool LineageStep::isTooLong() const {
    constexpr std::size_t mostSteps = 256;
    constexpr std::size_t mostBytes = 256 << 20;
    return depth_ > mostSteps || bytesOnTheWay_ > mostBytes;
}

}  // namespace clcheck::layer
