#include "intercept/model/clock.hpp"

#include <algorithm>
#include <functional>

namespace clcheck::host {

Tick Tick::ofNewBlocker(bool isUserEvent) {
    return {std::make_shared<Lane>(Lane{.last = 1, .isBlocker = true, .isUserEvent = isUserEvent}), 1};
}

void Clock::add(const Tick& tick) {
    const auto known = std::ranges::find(ticks_, tick.lane, &Tick::lane);
    if (known != ticks_.end()) {
        known->number = std::max(known->number, tick.number);
    } else if (!tick.isComplete()) {
        ticks_.erase(std::remove_if(ticks_.begin(), ticks_.end(), std::mem_fn(&Tick::isComplete)), ticks_.end());
        ticks_.push_back(tick);
    }
}

void Clock::join(const Clock& other) {
    if (ticks_.empty()) {
        std::ranges::copy_if(other.ticks_, std::back_inserter(ticks_),
                             [](const Tick& tick) { return !tick.isComplete(); });
        return;
    }
    for (const Tick& tick : other.ticks_) {
        add(tick);
    }
}

void Clock::complete() const {
    for (const Tick& tick : ticks_) {
        tick.lane->completed = std::max(tick.lane->completed, tick.number);
    }
}

void Clock::completeCommands() const {
    for (const Tick& tick : ticks_) {
        if (!tick.lane->isBlocker) {
            tick.lane->completed = std::max(tick.lane->completed, tick.number);
        }
    }
}

bool Clock::holds(const Tick& tick) const {
    return std::ranges::any_of(
        ticks_, [&](const Tick& known) { return known.lane == tick.lane && known.number >= tick.number; });
}

bool Clock::follows(const Tick& tick) const {
    return tick.isComplete() || holds(tick);
}

bool Clock::follows(const Clock& other) const {
    return std::ranges::all_of(other.ticks_, [&](const Tick& tick) { return follows(tick); });
}

bool Clock::isComplete() const {
    return std::ranges::all_of(ticks_, &Tick::isComplete);
}

bool Clock::isBlocked() const {
    return std::ranges::any_of(ticks_, [](const Tick& tick) { return tick.lane->isBlocker && !tick.isComplete(); });
}

bool Clock::awaitsUserEvent() const {
    return std::ranges::any_of(ticks_, [](const Tick& tick) { return tick.lane->isUserEvent && !tick.isComplete(); });
}

Tick QueueOrder::enqueue(Clock& clock, Fence fence) {
    const std::shared_ptr<Lane>& lane = laneAfter(clock);
    Tick tick{lane, ++lane->last};
    clock.add(tick);
    everything_.join(clock);
    if (fence.precedesAll) {
        lastBarrier_ = clock;
    }
    return tick;
}

const std::shared_ptr<Lane>& QueueOrder::laneAfter(const Clock& clock) {
    // Beyond this many, commands share a lane. That invents an order for those that wait for one of them.
    constexpr std::size_t mostLanes = 64;
    const auto free = std::ranges::find_if(lanes_, [&](const auto& lane) { return clock.follows({lane, lane->last}); });
    if (free != lanes_.end()) {
        return *free;
    }
    return lanes_.size() < mostLanes ? lanes_.emplace_back(std::make_shared<Lane>()) : lanes_[overflows_++ % mostLanes];
}

}  // namespace clcheck::host
