#include "intercept/capture/capture.hpp"

#include <fmt/format.h>

#include "core/support/error.hpp"
#include "core/support/files.hpp"
#include "intercept/capture/capture_arguments.hpp"
#include "intercept/capture/capture_folder.hpp"
#include "intercept/capture/capture_range.hpp"
#include "intercept/capture/capture_values.hpp"
#include "intercept/layer/settings.hpp"
#include "intercept/shared/addressed_launch.hpp"

namespace clcheck::layer {
namespace {

namespace fs = std::filesystem;

void writeCapture(const fs::path& folder, const WatchedKernel& watched, std::uint64_t number,
                  const Snapshot& snapshot) {
    const std::string title = fmt::format("Launch {} of {}, captured on {}", number, watched.name(),
                                          snapshot.device.getInfo<CL_DEVICE_NAME>());
    writeFileAtomically(
        folder / "case.toml",
        fmt::format("title = {}\n{}kernel = {}\n{}\n[args]\n{}", tomlString(title),
                    writeSources(folder, watched.source(), watched.name()), tomlString(watched.name()),
                    rangeLines(snapshot.range), writeCapturedArguments(folder, watched.signature(), snapshot)));
    announceCapture(folder);
}

}  // namespace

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
    return {takeSnapshot(launch.queue, views.arguments, launch.range, options.waitFor,
                         isInRange ? SnapshotExtent::Whole : SnapshotExtent::UsedPart),
            launch.numberInRange, isInRange && options.mayBlock ? std::optional(views.arguments) : std::nullopt};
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
    fs::path folder;
    try {
        if (!launch.obstacle.empty()) {
            throw Error(launch.obstacle);
        }
        folder = createCaptureFolder(isNamed ? fmt::format("{}-launch{}", watched.name(), number) : watched.name());
        writeCapture(folder, watched, number, launch.before);
    } catch (const std::exception& failure) {
        std::error_code ignored;
        fs::remove_all(folder, ignored);
        settings().health->report(Trouble::Harmless, fmt::format("cannot capture launch {} of {}: {}", number,
                                                                 watched.name(), inWords(failure)));
    }
}

}  // namespace clcheck::layer
