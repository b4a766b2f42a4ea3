#include "tools/fix/screen/running_batches.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <thread>
#include <utility>

#include "core/process/interruption.hpp"
#include "core/protocol/encoding.hpp"
#include "tools/fix/references.hpp"
#include "tools/run/execute_job.hpp"

namespace clcheck::fix {
namespace {

/// What a new worker inherits from those before it. A worker sends a trial as its phase, and then its score as a
/// result. An empty phase is a build.
struct Progress {
    std::optional<GuardedBatch> guarded;
    std::map<Trial, Score> scores;
};

class BatchWorker {
public:
    BatchWorker(TestBench& bench, std::function<bool(std::size_t)> prepare, Progress& progress, const Channel& channel)
        : bench_(bench), prepare_(std::move(prepare)), progress_(progress), channel_(channel) {}

    Measures measures(std::size_t inputs) {
        if (!isUsable(0)) {
            throw Error("there is no expected output to compare with");
        }
        const auto holdsOnOthers = [this, inputs](const Picks& picks) {
            std::size_t failures = 0;
            for (std::size_t input = 1; input < inputs; ++input) {
                failures += isUsable(input) && loss({input, picks}) > 0 ? 1 : 0;
            }
            return failures == 0;
        };
        return {[this](const Picks& picks) {
                    return loss({0, picks});
                },
                [this](const Picks& picks) {
                    return picks.empty() ? unchanged_ : measure({0, picks}).residuals;
                },
                holdsOnOthers, [this] { return bench_.run(0, {}).score.loss; }};
    }

private:
    bool isUsable(std::size_t input) {
        const auto [known, isNew] = usable_.try_emplace(input);
        if (isNew) {
            channel_.send(MessageType::Phase);
            known->second = prepare_(input);
            Reading reading = known->second ? measure({input, {}}) : Reading{};
            unchanged_ = input == 0 ? reading.residuals : unchanged_;
        }
        return known->second;
    }

    double loss(const Trial& trial) {
        const auto known = progress_.scores.find(trial);
        return known != progress_.scores.end() ? known->second.loss : measure(trial).score.loss;
    }

    Reading measure(const Trial& trial) {
        const auto isDropped = [&](const Pick& pick) { return progress_.guarded->dropped.contains(pick.candidate); };
        const auto known = progress_.scores.find(trial);
        if (std::ranges::any_of(trial.second, isDropped) ||
            (known != progress_.scores.end() && known->second.loss == lostRun)) {
            return {{lostRun}};
        }
        channel_.send(MessageType::Phase, encode(trial));
        Reading reading = trial.second.empty() ? bench_.calibrate(trial.first) : bench_.run(trial.first, trial.second);
        progress_.scores[trial] = reading.score;
        channel_.send(MessageType::Result, encode(reading.score));
        return reading;
    }

    TestBench& bench_;
    std::function<bool(std::size_t)> prepare_;  ///< Gives the bench an input. False when it is of no use.
    Progress& progress_;
    const Channel& channel_;
    std::map<std::size_t, bool> usable_;
    std::vector<double> unchanged_;
};

class RunningBatch {
public:
    RunningBatch(const Subject& subject, const std::vector<Variant>& variants, std::span<const Candidate> batch,
                 const BatchTask& task)
        : subject_(subject), variants_(variants), task_(task), batch_(batch), source_(batch) {
        start();
    }

    [[nodiscard]] bool isRunning() const { return worker_ != nullptr; }
    [[nodiscard]] std::size_t runs() const { return progress_.scores.size(); }

    void poll() {
        for (const auto& [type, payload] : worker_->receive()) {
            if (type == MessageType::Done || (type == MessageType::Refusal && !current_)) {
                trouble_ = payload;
                worker_.reset();
                return;
            }
            if (type != MessageType::Refusal) {
                take(type, payload);
            }
        }
        constexpr double shortestLimit = 2;
        const bool hangs =
            current_ && !current_->second.empty() && secondsSince(since_) > shortestLimit + 20 * usualSeconds_;
        if (!worker_->isSilent() && !hangs) {
            return;
        }
        const std::string ending = worker_->stop();
        worker_.reset();
        if (current_) {
            progress_.scores[*std::exchange(current_, std::nullopt)] = {lostRun};
            start();
        } else {
            trouble_ = fmt::format("the driver crashed on the source with the candidates in it ({})", ending);
        }
    }

    [[nodiscard]] BatchOutcome outcome() const { return {progress_.scores, trouble_}; }

private:
    void start() {
        worker_ = std::make_unique<Worker>([&](const Channel& channel) {
            enterCaseFolder(variants_.front().directory);
            References references(variants_, subject_.run);
            const DeviceSession session(subject_.device.index);
            TestBench bench(session, variants_.front(), source_, task_.rules);
            if (!progress_.guarded) {
                progress_.guarded = bench.guard();
                channel.send(MessageType::Result, encode(*progress_.guarded));
            }
            bench.build(*progress_.guarded);
            const auto prepare = [&](std::size_t input) {
                try {
                    auto recording = bench.record(variants_[input]);
                    return recording && references.answer(input, session, *recording) &&
                           bench.take(input, std::move(*recording));
                } catch (const Error&) {
                    return false;
                }
            };
            BatchWorker worker(bench, prepare, progress_, channel);
            task_.search(batch_, source_, worker.measures(variants_.size()));
        });
    }

    void take(MessageType type, const std::string& payload) {
        if (type == MessageType::Phase) {
            current_ = payload.empty() ? std::nullopt : std::optional(decode<Trial>(payload));
            since_ = Clock::now();
        } else if (current_) {
            // A run without candidates includes the driver's compilation.
            const bool isFirst = usualSeconds_ == 0 && !current_->second.empty();
            usualSeconds_ = isFirst ? secondsSince(since_) : usualSeconds_;
            progress_.scores[*std::exchange(current_, std::nullopt)] = decode<Score>(payload);
        } else {
            progress_.guarded = decode<GuardedBatch>(payload);
        }
    }

    const Subject& subject_;
    const std::vector<Variant>& variants_;
    const BatchTask& task_;
    std::span<const Candidate> batch_;
    SwitchedSource source_;
    Progress progress_;
    std::unique_ptr<Worker> worker_;
    std::optional<Trial> current_;
    Clock::time_point since_;
    double usualSeconds_ = 0;
    std::string trouble_;
};

}  // namespace

std::vector<BatchOutcome> runBatches(const Subject& subject, const std::vector<Variant>& variants,
                                     const std::vector<std::span<const Candidate>>& batches, const BatchTask& task) {
    std::list<RunningBatch> running;
    for (const auto& batch : batches) {
        running.emplace_back(subject, variants, batch, task);
    }
    constexpr std::chrono::milliseconds pause(20);
    while (std::ranges::any_of(running, &RunningBatch::isRunning) && Clock::now() < subject.after(1) &&
           interruption() == 0) {
        std::size_t runs = 0;
        for (RunningBatch& batch : running) {
            if (batch.isRunning()) {
                batch.poll();
            }
            runs += batch.runs();
        }
        subject.onProgress(runs == 0 ? "building the edits" : fmt::format("trying edits ({} runs)", runs));
        std::this_thread::sleep_for(pause);
    }
    std::vector<BatchOutcome> outcomes;
    std::ranges::transform(running, std::back_inserter(outcomes), &RunningBatch::outcome);
    return outcomes;
}

}  // namespace clcheck::fix
