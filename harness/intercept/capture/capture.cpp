#include "intercept/capture/capture.hpp"

#include <fmt/format.h>

#include <fstream>

#include "cases/write/case_writer.hpp"
#include "core/support/error.hpp"
#include "core/support/files.hpp"
#include "intercept/capture/capture_range.hpp"
#include "intercept/capture/recorder.hpp"
#include "intercept/layer/settings.hpp"
#include "intercept/shared/addressed_launch.hpp"

namespace clcheck::layer {

std::filesystem::path createCaptureFolder(const std::string& name) {
    std::filesystem::path folder = settings().session.captureFolder / name;
    for (int number = 2; std::filesystem::exists(folder) || !std::filesystem::create_directory(folder); ++number) {
        folder.replace_filename(fmt::format("{}-{}", name, number));
    }
    writeFileAtomically(folder / captureMark, "");
    return folder;
}

void announceCapture(const std::filesystem::path& folder) {
    std::ofstream(settings().session.captureList(), std::ios::app) << (folder.filename().string() + "\n");
}

bool mayBeCaptured(const Launch& launch) {
    const Session& session = settings().session;
    if (session.captureFolder.empty() || !session.captureRange.empty()) {
        return launch.numberInRange != 0;
    }
    const LaunchNumbers& named = settings().captureLaunches;
    return named.empty() ? !launch.watched->results().isCaptured : named.contains(launch.number);
}

Capturable prepareCapture(const Launch& launch, const std::vector<Argument>& arguments, LaunchOptions& options) {
    // A later launch of a range may use other parts of a buffer.
    const bool isInRange = launch.numberInRange != 0;
    const BufferViews views = viewAsBuffers(launch, arguments);
    if (!views.obstacle.empty() || !options.reachedMemory.empty()) {
        return {.numberInRange = launch.numberInRange,
                .obstacle = views.obstacle.empty() ? "it follows pointers that are stored in memory" : views.obstacle};
    }
    Capturable capturable{takeSnapshot(launch.queue, views.arguments, launch.range, options.waitFor,
                                       isInRange ? SnapshotExtent::Whole : SnapshotExtent::UsedPart),
                          launch.numberInRange,
                          isInRange && options.mayBlock ? std::optional(views.arguments) : std::nullopt};
    if (options.mayBlock) {
        std::ranges::transform(views.arguments, std::back_inserter(capturable.writtenMaps),
                               [](const Argument& argument) {
                                   const auto* buffer = std::get_if<BufferArgument>(&argument);
                                   return buffer != nullptr ? buffer->writtenMap : cl::Buffer();
                               });
    }
    return capturable;
}

std::set<std::size_t> whollyWrittenAfter(const Capturable& launch, const Recording& recording) {
    std::set<std::size_t> buffers;
    // A new one, since the program's may be held up.
    const cl::CommandQueue queue(launch.before.context, launch.before.device);
    for (std::size_t index = 0; index < launch.writtenMaps.size(); ++index) {
        if (const cl::Buffer& map = launch.writtenMaps[index]; map() != nullptr) {
            std::vector<std::uint8_t> marks(map.getInfo<CL_MEM_SIZE>());
            queue.enqueueReadBuffer(map, CL_TRUE, 0, marks.size(), marks.data());
            const std::size_t buffer = std::get<BufferBinding>(recording.launches.back().bindings[index]).buffer;
            if (std::ranges::count(marks, 1) == std::ssize(marks)) {
                buffers.insert(buffer);
            }
        }
    }
    return buffers;
}

void captureIfWanted(const WatchedKernel& watched, std::uint64_t number, const std::vector<Finding>& findings,
                     const Capturable& launch) {
    if (launch.numberInRange != 0) {
        addToCapturedRange(watched, launch);
        return;
    }
    const bool isNamed = !settings().captureLaunches.empty();
    if (!isNamed && (watched.faultsAmong(findings).empty() || watched.results().isCaptured.exchange(true))) {
        return;
    }
    const std::string name = isNamed ? fmt::format("{}-launch{}", watched.name(), number) : watched.name();
    captureAsCase(name, fmt::format("launch {} of {}", number, watched.name()),
                  [&](const std::filesystem::path& folder) {
                      if (!launch.obstacle.empty()) {
                          throw Error(launch.obstacle);
                      }
                      Recorder recorder;
                      recorder.add(watched.source(), watched.signature(), launch.before, nullptr);
                      CaseWriter(folder, recorder.recording, CaseWriter::Extent::Complete)
                          .write(fmt::format("Launch {} of {}, captured on {}", number, watched.name(),
                                             launch.before.device.getInfo<CL_DEVICE_NAME>()),
                                 whollyWrittenAfter(launch, recorder.recording));
                  });
}

void captureAsCase(const std::string& name, const std::string& subject,
                   const std::function<void(const std::filesystem::path&)>& write) {
    std::filesystem::path folder;
    try {
        folder = createCaptureFolder(name);
        write(folder);
        announceCapture(folder);
    } catch (const std::exception& failure) {
        std::error_code ignored;
        std::filesystem::remove_all(folder, ignored);
        settings().health->report(Trouble::Harmless, fmt::format("cannot capture {}: {}", subject, inWords(failure)));
    }
}

}  // namespace clcheck::layer
