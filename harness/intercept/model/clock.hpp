#pragma once

#include <boost/container/small_vector.hpp>
#include <cstdint>
#include <memory>
#include <vector>

// The order that the program asked for, as vector clocks. What the device happened to do plays no part.
//
// The host has one clock for all its threads, because the locks by which they tell each other of a wait are unseen.
// That clock is spread over the lanes, as `completed`, so other clocks need hold only what is still outstanding.

namespace clcheck::host {

/// Commands that run one after another.
struct Lane {
    std::uint64_t last = 0;
    std::uint64_t completed = 0;  ///< The host has waited for the commands up to this one.
    bool isBlocker = false;       ///< Host code decides when it ends, and may wait for anything first.
    bool isUserEvent = false;     ///< Such a blocker, which the program ends by a call.
};

struct Tick {
    std::shared_ptr<Lane> lane;
    std::uint64_t number = 0;

    static Tick ofNewBlocker(bool isUserEvent = false);
    [[nodiscard]] bool isComplete() const { return number <= lane->completed; }
};

/// A set of commands, with all that they wait for.
class Clock {
public:
    void add(const Tick& tick);
    void join(const Clock& other);
    /// Notes that the host has waited for all of it.
    void complete() const;
    /// The same, but for the blockers.
    void completeCommands() const;

    [[nodiscard]] bool holds(const Tick& tick) const;
    /// Whether the command is in the set, or the host has waited for it.
    [[nodiscard]] bool follows(const Tick& tick) const;
    [[nodiscard]] bool follows(const Clock& other) const;
    [[nodiscard]] bool isComplete() const;
    [[nodiscard]] bool isEmpty() const { return ticks_.empty(); }
    /// Until the blocker ends, more may come to lie before these commands.
    [[nodiscard]] bool isBlocked() const;
    [[nodiscard]] bool awaitsUserEvent() const;

private:
    boost::container::small_vector<Tick, 1> ticks_;
};

/// What a command orders in an out-of-order queue, beyond its wait list.
struct Fence {
    bool followsAll = false;
    bool precedesAll = false;
};

class QueueOrder {
public:
    explicit QueueOrder(bool isInOrder) : isInOrder_(isInOrder) {}

    /// What the queue puts before its next command.
    [[nodiscard]] const Clock& before(Fence fence) const {
        return isInOrder_ || fence.followsAll ? everything_ : lastBarrier_;
    }
    /// `clock` holds all that comes before the command, and gains the command itself.
    Tick enqueue(Clock& clock, Fence fence);

    [[nodiscard]] bool isInOrder() const { return isInOrder_; }
    [[nodiscard]] const Clock& everything() const { return everything_; }

private:
    const std::shared_ptr<Lane>& laneAfter(const Clock& clock);

    bool isInOrder_;
    Clock everything_;
    Clock lastBarrier_;
    std::vector<std::shared_ptr<Lane>> lanes_;
    std::size_t overflows_ = 0;
};

}  // namespace clcheck::host
