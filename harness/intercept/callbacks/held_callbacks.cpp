#include "intercept/callbacks/held_callbacks.hpp"

#include <cstdlib>
#include <future>
#include <list>
#include <mutex>
#include <thread>

#include "intercept/callbacks/queue_blockers.hpp"
#include "intercept/launch/deferred_launches.hpp"
#include "intercept/layer/detached_thread.hpp"
#include "intercept/layer/shared_model.hpp"

namespace clcheck::layer {
namespace {

using namespace std::chrono_literals;

/// A callback may want a lock of the thread that waits for it.
constexpr auto patienceWithCallback = 200ms;

class Waiting {
public:
    explicit Waiting(HeldCallback held)
        : callback(std::move(held)), firstWork_(callback.thread->workCount()), lastWork_(firstWork_) {}

    [[nodiscard]] bool isAwaited() const {
        const Model model;
        return callback.commands.isComplete();
    }

    /// Whether the thread may be waiting for the callback: it sleeps, spins, or has gone on for long.
    bool mayBeNeeded() {
        constexpr std::uint64_t mostWork = 256;
        const ThreadActivity& thread = *callback.thread;
        const auto now = std::chrono::steady_clock::now();
        const std::uint64_t work = thread.workCount();
        if (std::exchange(lastWork_, work) != work) {
            since_ = now;
            sleeps_ = 0;
            spinStart_.reset();
            firstPause_.reset();
        }
        if (work - firstWork_ > mostWork) {
            return true;
        }
        if (thread.isWorking()) {
            // A call that blocks can need the callback only to set a user event.
            return now - since_ > 1s && mayAwaitProgram();
        }
        const auto used = thread.processorTimeIfRunning();
        if (const auto pause = used ? std::nullopt : thread.numberOfPause()) {
            // One short pause waits for nothing, but a loop of them may.
            firstPause_ = firstPause_.value_or(*pause);
            return *pause != *firstPause_ || now - since_ > deliberatePause;
        }
        if (!used) {
            return ++sleeps_ > 2;
        }
        spinStart_ = spinStart_.value_or(*used);
        return *used - *spinStart_ > 2ms;
    }

    HeldCallback callback;

private:
    std::uint64_t firstWork_;
    std::uint64_t lastWork_;
    std::chrono::steady_clock::time_point since_ = std::chrono::steady_clock::now();
    std::optional<std::chrono::nanoseconds> spinStart_;
    std::optional<std::uint64_t> firstPause_;
    int sleeps_ = 0;
};

struct HeldCallbacks {
    std::mutex mutex;
    std::list<Waiting> waiting;
    std::shared_future<void> lastDelivery;
    std::atomic<std::size_t> unfinished = 0;
    bool hasLookout = false;
    bool isExiting = false;
};

thread_local bool isDelivering = false;

/// Each delivery has a thread, so that a callback which blocks delays later ones only for a moment.
void deliver(HeldCallbacks& held, const std::function<bool(Waiting&)>& isDue) {
    std::list<Waiting> due;
    for (auto next = held.waiting.begin(); next != held.waiting.end();) {
        const auto one = next++;
        if (isDue(*one)) {
            due.splice(due.end(), held.waiting, one);
        }
    }
    if (due.empty()) {
        return;
    }
    std::packaged_task<void()> delivery([&held, due = std::move(due), earlier = held.lastDelivery]() mutable {
        isDelivering = true;
        if (earlier.valid()) {
            std::exchange(earlier, {}).wait_for(patienceWithCallback);
        }
        for (; !due.empty(); due.pop_front(), --held.unfinished) {
            const HeldCallback& callback = due.front().callback;
            contained([&] {
                const OwnCalls own(true);
                collectFinishedLaunches();
                Model().checker().wait(callback.commands, callback.site);
            });
            callback.run();
        }
    });
    held.lastDelivery = delivery.get_future();
    startDetached(std::move(delivery));
}

void deliverAndWait(const std::function<bool(Waiting&)>& isDue) {
    auto& held = processWide<HeldCallbacks>();
    std::unique_lock lock(held.mutex);
    deliver(held, isDue);
    const std::shared_future<void> delivery = held.lastDelivery;
    lock.unlock();
    if (delivery.valid() && !isDelivering && delivery.wait_for(patienceWithCallback) == std::future_status::timeout) {
        // It is not waited for again.
        lock.lock();
        held.lastDelivery = {};
    }
}

void lookOut() {
    auto& held = processWide<HeldCallbacks>();
    for (bool isNeeded = true; isNeeded;) {
        std::this_thread::sleep_for(100us);
        const std::lock_guard lock(held.mutex);
        // They stay in order, so a look at the first that must wait is enough for its thread.
        const ThreadActivity* busy = nullptr;
        contained([&] {
            deliver(held, [&](Waiting& one) {
                const bool isDue =
                    held.isExiting || (one.callback.thread.get() != busy && (one.isAwaited() || one.mayBeNeeded()));
                busy = isDue ? busy : one.callback.thread.get();
                return isDue;
            });
        });
        isNeeded = held.hasLookout = !held.waiting.empty();
    }
}

void deliverAtExit() {
    auto& held = processWide<HeldCallbacks>();
    contained([&] { deliverAndWait([&](Waiting&) { return held.isExiting = true; }); });
}

}  // namespace

void holdCallback(HeldCallback callback) {
    [[maybe_unused]] static const int registered = std::atexit(deliverAtExit);
    auto& held = processWide<HeldCallbacks>();
    const std::lock_guard lock(held.mutex);
    held.waiting.emplace_back(std::move(callback));
    ++held.unfinished;
    if (!std::exchange(held.hasLookout, true)) {
        startDetached(lookOut);
    }
}

void deliverAwaitedCallbacks() {
    if (processWide<HeldCallbacks>().unfinished != 0) {
        deliverAndWait(&Waiting::isAwaited);
    }
}

void forgetHeldCallbacks() {
    std::construct_at(&processWide<HeldCallbacks>());
}

}  // namespace clcheck::layer
