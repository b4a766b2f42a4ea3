#include "tools/why/replay_worker.hpp"

#include "core/protocol/encoding.hpp"
#include "engine/replay/failure.hpp"
#include "engine/survey/experiments.hpp"
#include "engine/survey/sampled_launch.hpp"
#include "engine/survey/survey_launch.hpp"

namespace clcheck {
namespace {

class ReplayWorker {
public:
    ReplayWorker(suspects::Surveys surveys, const std::filesystem::path& samples, const Channel& channel)
        : surveys_(std::move(surveys)), samples_(samples), channel_(channel) {}

    void take(const ReplayStep& step) {
        send({step.job.sample, failureOf([&] { replay(step); })});
    }

private:
    void send(const ReplayNews& news) const { channel_.send(MessageType::Result, encode(news)); }

    const DeviceSession& sessionOn(const std::string& name) {
        if (const auto open = sessions_.find(name); open != sessions_.end()) {
            return open->second;
        }
        return sessions_.try_emplace(name, indexOfDeviceNamed(name)).first->second;
    }

    void replay(const ReplayStep& step) {
        const std::string& sample = step.job.sample;
        if (step.isExperiments && !surveys_.contains(sample)) {
            return;
        }
        const Recording recording = readSampledLaunch(samples_ / sample);
        const std::vector<PlainProgram> programs{{.source = recording.programs.front().source}};
        const RunSettings settings;
        // The parent keeps the time.
        RunRecord record({}, settings, housekeepingLimit(0), channel_, [](RunResult&) {});
        const ReplayContext context{sessionOn(step.job.device), recording, programs, record};
        if (step.isExperiments) {
            runExperiments(context, surveys_.at(sample), {step.job.hasErrors, step.job.mayRace},
                           [&](suspects::Lead outcome) {
                               send({sample, std::move(outcome)});
                           });
            return;
        }
        ReplayNews news{sample, surveyLaunch(context)};
        send(news);
        if (step.job.wantsExperiments) {
            surveys_[sample] = std::get<suspects::LaunchSurvey>(std::move(news.content));
        }
    }

    suspects::Surveys surveys_;
    const std::filesystem::path& samples_;
    const Channel& channel_;
    std::map<std::string, DeviceSession> sessions_;
};

}  // namespace

void takeReplaySteps(std::span<const ReplayStep> steps, suspects::Surveys surveys, const std::filesystem::path& samples,
                     const Channel& channel) {
    ReplayWorker worker(std::move(surveys), samples, channel);
    for (const ReplayStep& step : steps) {
        worker.take(step);
    }
}

}  // namespace clcheck
