#include "layer/capture/capture.hpp"

#include <fmt/format.h>

#include "layer/capture/capture_arguments.hpp"
#include "layer/capture/capture_folder.hpp"
#include "layer/capture/capture_range.hpp"
#include "layer/capture/capture_values.hpp"
#include "layer/settings.hpp"
#include "layer/shared/addressed_launch.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace clcheck::layer {
namespace {

namespace fs = std::filesystem;

void writeCapture(const fs::path& folder, const KernelTwin& twin, std::uint64_t number, const Snapshot& snapshot) {
    const std::string title =
        fmt::format("Launch {} of {}, captured on {}", number, twin.name(), snapshot.device.getInfo<CL_DEVICE_NAME>());
    writeFileAtomically(
        folder / "case.toml",
        fmt::format("title = {}\n{}kernel = {}\n{}\n[args]\n{}", tomlString(title),
                    writeSources(folder, twin.source(), twin.name()), tomlString(twin.name()),
                    rangeLines(snapshot.range), writeCapturedArguments(folder, twin.signature(), snapshot)));
    announceCapture(folder);
}

}  // namespace

bool mayBeCaptured(const Launch& launch) {
    const Session& session = settings().session;
    if (session.captureFolder.empty() || !session.captureRange.empty()) {
        return launch.numberInRange != 0;
    }
    const LaunchNumbers& named = settings().captureLaunches;
    return named.empty() ? !launch.twin->results().isCaptured : named.contains(launch.number);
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

void captureIfWanted(const KernelTwin& twin, std::uint64_t number, const std::vector<Finding>& findings,
                     const Capturable& launch) {
    if (launch.numberInRange != 0) {
        addToCapturedRange(twin, launch);
        return;
    }
    const bool isNamed = !settings().captureLaunches.empty();
    if (!isNamed && (twin.faultsAmong(findings).empty() || twin.results().isCaptured.exchange(true))) {
        return;
    }
    fs::path folder;
    try {
        if (!launch.obstacle.empty()) {
            throw Error(launch.obstacle);
        }
        folder = createCaptureFolder(isNamed ? fmt::format("{}-launch{}", twin.name(), number) : twin.name());
        writeCapture(folder, twin, number, launch.before);
    } catch (const std::exception& failure) {
        std::error_code ignored;
        fs::remove_all(folder, ignored);
        settings().health->report(Trouble::Harmless, fmt::format("cannot capture launch {} of {}: {}", number,
                                                                 twin.name(), inWords(failure)));
    }
}

}  // namespace clcheck::layer
