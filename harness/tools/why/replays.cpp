#include "tools/why/replays.hpp"

#include <poll.h>

#include <algorithm>
#include <list>
#include <thread>

#include "core/process/interruption.hpp"
#include "core/protocol/encoding.hpp"
#include "tools/why/replay_worker.hpp"

namespace clcheck {
namespace {

/// The steps of some kernels, and the worker that takes them. A step that ends the worker is left out by the next.
class ReplayLane {
public:
    ReplayLane(const std::filesystem::path& samples, ReplayResults& results) : samples_(samples), results_(results) {}

    void add(ReplayStep step) { steps_.push_back(std::move(step)); }
    [[nodiscard]] bool isDone() const { return next_ == steps_.size(); }
    [[nodiscard]] int descriptor() const { return worker_->descriptor(); }

    [[nodiscard]] bool isOverdue(const ReplayDeadlines& deadlines) const {
        // Experiments take several times as long on the device as a survey.
        constexpr double briefSeconds = 0.25;
        const ReplayStep& step = steps_[next_];
        const auto survey = results_.surveys.find(step.job.sample);
        const bool isLong =
            step.isExperiments && survey != results_.surveys.end() && survey->second.deviceSeconds > briefSeconds;
        return Clock::now() > (step.job.isEssential && !isLong ? deadlines.essential : deadlines.usual);
    }

    void advance() {
        if (!worker_) {
            worker_ = std::make_unique<Worker>([&](const Channel& channel) {
                takeReplaySteps(std::span(steps_).subspan(next_), results_.surveys, samples_, channel);
            });
        }
        for (Message& message : worker_->receive()) {
            if (message.type == MessageType::Result) {
                take(decode<ReplayNews>(std::move(message.payload)));
            }
        }
        if (!isDone() && worker_->isSilent()) {
            endStep("its process ended with " + worker_->stop());
            worker_.reset();
            if (!isDone()) {
                advance();
            }
        }
    }

private:
    void take(ReplayNews news) {
        if (auto* survey = std::get_if<suspects::LaunchSurvey>(&news.content)) {
            results_.surveys[news.sample] = std::move(*survey);
        } else if (auto* outcome = std::get_if<suspects::Lead>(&news.content)) {
            results_.surveys[news.sample].experiments.push_back(std::move(*outcome));
        } else {
            endStep(std::get<std::string>(news.content));
        }
    }

    void endStep(const std::string& failure) {
        if (!failure.empty()) {
            results_.failures.emplace(steps_[next_].job.kernel, failure);
        }
        ++next_;
    }

    const std::filesystem::path& samples_;
    ReplayResults& results_;
    std::vector<ReplayStep> steps_;
    std::size_t next_ = 0;
    std::unique_ptr<Worker> worker_;
};

}  // namespace

ReplayResults runReplays(const std::vector<ReplayJob>& jobs, const std::filesystem::path& samples,
                         const ReplayDeadlines& deadlines) {
    // Builds use one core each. More workers would multiply the memory that replays need.
    const unsigned mostLanes = std::clamp(std::thread::hardware_concurrency(), 1U, 4U);
    constexpr int patienceMilliseconds = 100;
    ReplayResults results;
    std::list<ReplayLane> lanes;
    std::map<std::string, ReplayLane*> laneOfKernel;
    for (const ReplayJob& job : jobs) {
        if (!laneOfKernel.contains(job.kernel)) {
            lanes.size() < mostLanes ? void(lanes.emplace_back(samples, results))
                                     : lanes.splice(lanes.end(), lanes, lanes.begin());
            laneOfKernel[job.kernel] = &lanes.back();
        }
    }
    for (const auto& [isEssential, isExperiments] :
         {std::pair(true, false), {true, true}, {false, false}, {false, true}}) {
        for (const ReplayJob& job : jobs) {
            if (job.isEssential == isEssential && (job.wantsExperiments || !isExperiments)) {
                laneOfKernel[job.kernel]->add({job, isExperiments});
            }
        }
    }
    const auto isCutShort = [&](const ReplayLane& lane) { return lane.isOverdue(deadlines) || isAskedToStop(); };
    while (!lanes.empty()) {
        results.ranOutOfTime = std::erase_if(lanes, isCutShort) != 0 || results.ranOutOfTime;
        std::ranges::for_each(lanes, &ReplayLane::advance);
        std::erase_if(lanes, [](const ReplayLane& lane) { return lane.isDone(); });
        std::vector<pollfd> pipes;
        std::ranges::transform(lanes, std::back_inserter(pipes), [](const ReplayLane& lane) {
            return pollfd{lane.descriptor(), POLLIN, 0};
        });
        poll(pipes.data(), pipes.size(), pipes.empty() ? 0 : patienceMilliseconds);
    }
    return results;
}

}  // namespace clcheck
