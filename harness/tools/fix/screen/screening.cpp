#include "tools/fix/screen/screening.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <limits>
#include <thread>
#include <utility>

#include "core/process/interruption.hpp"
#include "core/protocol/encoding.hpp"
#include "tools/fix/screen/batch_search.hpp"
#include "tools/fix/screen/test_bench.hpp"
#include "tools/run/execute_job.hpp"

namespace clcheck::fix {
namespace {

constexpr double lostRun = std::numeric_limits<double>::infinity();

/// An input and the candidates that are switched on.
using Trial = std::pair<std::size_t, Picks>;

/// A worker sends a trial as its phase, and then this as a result. An empty phase is a build.
struct Score {
    double loss = 0;
    std::size_t arms = 0;
};

/// What a new worker inherits from those before it.
struct Progress {
    std::optional<GuardedBatch> guarded;
    std::map<Trial, double> losses;
    std::map<Trial, std::size_t> arms;
};

class BatchWorker {
public:
    BatchWorker(TestBench& bench, Progress& progress, const Channel& channel)
        : bench_(bench), progress_(progress), channel_(channel) {}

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
                holdsOnOthers};
    }

private:
    bool isUsable(std::size_t input) {
        const auto [known, isNew] = usable_.try_emplace(input);
        if (isNew) {
            channel_.send(MessageType::Phase);
            known->second = bench_.prepare(input);
            Reading reading = known->second ? measure({input, {}}) : Reading{};
            unchanged_ = input == 0 ? reading.residuals : unchanged_;
        }
        return known->second;
    }

    double loss(const Trial& trial) {
        const auto known = progress_.losses.find(trial);
        return known != progress_.losses.end() ? known->second : measure(trial).loss;
    }

    Reading measure(const Trial& trial) {
        const auto isDropped = [&](const Pick& pick) { return progress_.guarded->dropped.contains(pick.candidate); };
        const auto known = progress_.losses.find(trial);
        if (std::ranges::any_of(trial.second, isDropped) ||
            (known != progress_.losses.end() && known->second == lostRun)) {
            return {lostRun};
        }
        channel_.send(MessageType::Phase, encode(trial));
        Reading reading = trial.second.empty() ? bench_.calibrate(trial.first) : bench_.run(trial.first, trial.second);
        progress_.losses[trial] = reading.loss;
        channel_.send(MessageType::Result, encode(Score{reading.loss, reading.arms}));
        return reading;
    }

    TestBench& bench_;
    Progress& progress_;
    const Channel& channel_;
    std::map<std::size_t, bool> usable_;
    std::vector<double> unchanged_;
};

class RunningBatch {
public:
    RunningBatch(const Subject& subject, const std::vector<Variant>& variants, std::span<const Candidate> batch)
        : subject_(subject), variants_(variants), batch_(batch), source_(batch) {
        start();
    }

    [[nodiscard]] bool isRunning() const { return worker_ != nullptr; }
    [[nodiscard]] std::size_t runs() const { return progress_.losses.size(); }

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
            progress_.losses[*std::exchange(current_, std::nullopt)] = lostRun;
            start();
        } else {
            trouble_ = fmt::format("the driver crashed on the source with the candidates in it ({})", ending);
        }
    }

    void report(Screened& screened) const;

private:
    void start() {
        worker_ = std::make_unique<Worker>([&](const Channel& channel) {
            enterCaseFolder(variants_.front().directory);
            TestBench bench(variants_, subject_.device.index, source_);
            if (!progress_.guarded) {
                progress_.guarded = bench.guard();
                channel.send(MessageType::Result, encode(*progress_.guarded));
            }
            bench.build(*progress_.guarded);
            BatchWorker worker(bench, progress_, channel);
            searchBatch(batch_, source_, worker.measures(variants_.size()));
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
            const auto score = decode<Score>(payload);
            progress_.arms[*current_] = score.arms;
            progress_.losses[*std::exchange(current_, std::nullopt)] = score.loss;
        } else {
            progress_.guarded = decode<GuardedBatch>(payload);
        }
    }

    const Subject& subject_;
    const std::vector<Variant>& variants_;
    std::span<const Candidate> batch_;
    SwitchedSource source_;
    Progress progress_;
    std::unique_ptr<Worker> worker_;
    std::optional<Trial> current_;
    Clock::time_point since_;
    double usualSeconds_ = 0;
    std::string trouble_;
};

void RunningBatch::report(Screened& screened) const {
    const auto& losses = progress_.losses;
    const double unchanged = losses.contains({}) ? std::min(losses.at({}), 2.0) : 2;
    screened.isBlind = screened.isBlind || unchanged == 0;
    screened.trouble = trouble_.empty() ? screened.trouble : trouble_;
    std::set<std::size_t> tried;
    for (const auto& [trial, loss] : losses) {
        const auto& [input, picks] = trial;
        tried.insert(picks.empty() ? 0 : picks.front().candidate);
        if (input != 0 || picks.empty() || loss >= unchanged) {
            continue;
        }
        Attempt& attempt = screened.attempts.emplace_back(Attempt{.lossShare = loss / unchanged});
        attempt.strandsCode = progress_.arms.contains({}) && progress_.arms.at(trial) < progress_.arms.at({});
        for (const auto& [candidate, number] : picks) {
            attempt.isFitted = attempt.isFitted || batch_[candidate].numberKind != NumberKind::None;
            attempt.candidates.push_back(withNumber(batch_[candidate], number));
        }
        for (std::size_t other = 1; other < variants_.size(); ++other) {
            if (const auto known = losses.find({other, picks}); known != losses.end()) {
                attempt.otherInputsPassed += known->second == 0 ? 1 : 0;
                attempt.failsOnOtherInput = attempt.failsOnOtherInput || known->second > 0;
            }
        }
    }
    screened.tried += tried.size();
}

}  // namespace

int Attempt::cost() const {
    int sum = strandsCode ? 10 : 0;
    for (const Candidate& candidate : candidates) {
        sum += candidate.cost + 10;
    }
    return sum;
}

bool isBetter(const Attempt& first, const Attempt& second) {
    return std::tuple(first.lossShare, second.otherInputsPassed, first.cost()) <
           std::tuple(second.lossShare, first.otherInputsPassed, second.cost());
}

Screened screen(const Subject& subject, const Draft& draft, const std::vector<Overrides>& inputs,
                const std::vector<std::span<const Candidate>>& batches) {
    std::vector<Variant> variants;
    for (const Overrides& input : inputs) {
        try {
            variants.push_back(draft.variant(input));
        } catch (const CaseError&) {
            continue;  // An edit of the case has ruled this input out.
        }
    }
    std::list<RunningBatch> running;
    for (const auto& batch : batches) {
        running.emplace_back(subject, variants, batch);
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
    Screened screened;
    for (const RunningBatch& batch : running) {
        batch.report(screened);
    }
    std::ranges::stable_sort(screened.attempts, isBetter);
    return screened;
}

}  // namespace clcheck::fix
