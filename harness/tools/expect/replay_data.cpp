#include "tools/expect/replay_data.hpp"

#include <fmt/core.h>

#include "core/process/interruption.hpp"
#include "core/protocol/encoding.hpp"
#include "engine/replay/failure.hpp"
#include "engine/trace/tracer.hpp"

namespace clcheck {
namespace {

constexpr double launchSeconds = 60;

void replayInWorker(const RecordedData& data, RunResult run, const RunSettings& settings, const ReplayWork& work,
                    const Channel& channel) {
    // The parent has the arrays.
    RunRecord record(std::move(run), settings, settings.timeoutSeconds.value_or(launchSeconds), channel,
                     [](RunResult& result) { result.outputs.clear(); });
    const DeviceSession session(indexOfDeviceNamed(data.kernel.device));
    std::vector<PlainProgram> programs;
    std::ranges::transform(data.recording.programs, std::back_inserter(programs),
                           [](const RecordedProgram& program) { return PlainProgram{.source = program.source}; });
    work({session, data.recording, programs, record});
    record.publish();
}

}  // namespace

void traceProgramData(const ReplayContext& context) {
    Tracer(context, Tracer::Outputs::OfProgram).run();
}

ReplayedData replayData(const RecordedData& data, RunResult run, const RunSettings& settings, const ReplayWork& work) {
    // A long chain of kernels has as many builds, each within its limit.
    constexpr double mostSecondsUnasked = 120;
    Worker worker([&](const Channel& channel) {
        if (const std::string failure = failureOf([&] { replayInWorker(data, run, settings, work, channel); });
            !failure.empty()) {
            throw Error(failure);
        }
    });
    ReplayedData replayed{std::move(run)};
    PhaseWatch watch({"opening the device", housekeepingLimit(0)});
    for (const auto start = Clock::now(); !worker.isSilent();) {
        for (auto& [type, payload] : worker.receive(std::chrono::milliseconds(100))) {
            if (type == MessageType::Phase) {
                watch.enter(payload);
            } else if (type == MessageType::Result) {
                replayed.run = decode<RunResult>(std::move(payload));
            } else {
                replayed.obstacle = payload;
                return replayed;
            }
        }
        const bool isOverdue = watch.isOverdue() || (!settings.trace && secondsSince(start) > mostSecondsUnasked);
        if (isOverdue || isAskedToStop()) {
            replayed.obstacle = watch.phase().activity + (isOverdue ? " took too long" : " was interrupted");
            return replayed;
        }
    }
    replayed.obstacle = fmt::format("{} ended with {}", watch.phase().activity, worker.stop());
    return replayed;
}

}  // namespace clcheck
