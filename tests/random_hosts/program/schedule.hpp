#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <optional>
#include <random>
#include <string>
#include <thread>
#include <vector>

#include "driver/devices/opencl.hpp"

namespace random_host {

class Dice {
public:
    explicit Dice(unsigned seed) : engine_(seed) {}

    cl_uint word() { return engine_(); }
    std::size_t below(std::size_t limit) { return word() % limit; }
    bool oneIn(std::size_t count) { return below(count) == 0; }

private:
    std::mt19937 engine_;
};

struct Queue {
    cl::CommandQueue handle;
    bool isInOrder = true;
    bool hasProfiling = false;
};

/// A command that has been enqueued.
struct Issued {
    cl::Event event;
    const Queue* queue = nullptr;
};

/// The commands on a piece of memory that a new one may have to follow.
struct Hazards {
    std::optional<Issued> write;
    std::vector<Issued> reads;
};

struct Access {
    Hazards* hazards = nullptr;
    bool writes = false;
};

/// The queues of one thread. It orders each command after those that it must follow, in one of the legal ways.
class Schedule {
public:
    Schedule(cl::Context context, Dice& dice) : context_(std::move(context)), dice_(dice) {}

    const Queue& newQueue(bool isInOrder);
    /// Now and then that is a new one.
    const Queue& anyQueue();

    /// Does what is needed before such a command, and returns its wait list.
    std::vector<cl::Event> prepare(const Queue& queue, const std::vector<Access>& accesses);
    static void record(const Issued& command, const std::vector<Access>& accesses);

    /// A user event that stays pending until the host next needs a command to end.
    cl::Event newUserEvent();
    /// Call it before anything that blocks. OpenCL also wants it before an object other than an event goes.
    void setUserEvents();
    /// The same, but another thread may open them while this one blocks.
    void setUserEventsSoon();

    void await(const Issued& command);
    /// Asks about the command in a way that is no wait, and ignores the answer.
    void glanceAt(const Issued& command);
    void finish();

private:
    void poll(const Issued& command);

    cl::Context context_;
    Dice& dice_;
    std::deque<Queue> queues_;
    std::vector<cl::UserEvent> userEvents_;
    std::jthread opener_;
};

}  // namespace random_host
