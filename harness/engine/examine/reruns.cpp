#include "engine/examine/reruns.hpp"

#include <fmt/core.h>

namespace clcheck {

PassOutputs rerunUnoptimised(const ReplayContext& context) try {
    constexpr double worstSlowdown = 1000;
    if (context.session.info.quirks.has(Quirk::CrashesUnoptimised) ||
        context.record.result().seconds.plainKernel * worstSlowdown > context.record.timeoutSeconds()) {
        return {};
    }
    std::vector<PlainProgram> programs;
    for (RecordedProgram program : context.recording.programs) {
        for (SourceUnit& unit : program.source) {
            unit.options += " -cl-opt-disable";
        }
        programs.push_back(buildPlainProgram(program, context.session));
    }
    const ReplayContext unoptimised{context.session, context.recording, programs, context.record};
    return Replay(context.session, context.recording, DeviceMemory::Start::Plain,
                  std::bind_front(launchPlain, unoptimised))
        .finish();
} catch (const cl::Error&) {
    return {};
}

std::string firstDifferingLaunch(const ReplayContext& context, Judge& judge) {
    const Recording& recording = context.recording;
    const auto prints = [](const RecordedLaunch& one) { return one.signature.effects.prints; };
    if (recording.launches.size() < 2 || std::ranges::any_of(recording.launches, prints)) {
        return {};
    }
    CheckedLauncher launcher(context);
    Replay checked(context.session, recording, context.checkedStart(),
                   std::bind_front(&CheckedLauncher::run, &launcher));
    Replay plain(context.session, recording, DeviceMemory::Start::Untracked, std::bind_front(launchPlain, context));
    for (std::size_t launch = 0; launch < recording.launches.size(); ++launch) {
        checked.runLaunches(launch + 1);
        plain.runLaunches(launch + 1);
        for (std::size_t index = 0; index < recording.buffers.size(); ++index) {
            const RecordedBuffer& buffer = recording.buffers[index];
            if (std::ranges::binary_search(buffer.writers, launch) &&
                !judge.agree({index, launch}, checked.memory().read(index), plain.memory().read(index))) {
                return fmt::format("launch {}, of `{}`", launch + 1, recording.launches[launch].signature.name);
            }
        }
    }
    return {};
}

void rerunWatched(const ReplayContext& context, bool isPlain, const LaunchWatcher& watch) {
    CheckedLauncher launcher(context);
    Worker::discardOutput();
    Replay(context.session, context.recording, isPlain ? DeviceMemory::Start::Plain : context.checkedStart(),
           [&](std::size_t launch, DeviceMemory& memory) {
               if (isPlain) {
                   launchPlain(context, launch, memory);
               } else {
                   launcher.run(launch, memory);
               }
               watch(launch, memory);
           })
        .runLaunches(context.recording.launches.size());
}

}  // namespace clcheck
