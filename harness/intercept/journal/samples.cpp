#include "intercept/journal/samples.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <atomic>

#include "core/protocol/encoding.hpp"
#include "driver/commands/read_back.hpp"
#include "intercept/callbacks/queue_blockers.hpp"
#include "intercept/capture/recorder.hpp"
#include "intercept/launch/bound_arguments.hpp"
#include "intercept/layer/settings.hpp"
#include "intercept/session/journal_files.hpp"
#include "intercept/shared/addressed_launch.hpp"

namespace clcheck::layer {
namespace {

constexpr std::size_t mostBytesOfLaunch = 128 << 20;
constexpr std::size_t mostBytesOfRead = 4 << 20;

/// All processes share the room.
bool hasRoomForSample(std::size_t bytes) {
    constexpr std::size_t mostBytes = 512 << 20;
    constexpr std::size_t mostSamples = 1024;
    std::size_t count = 0;
    for (const auto& file : std::filesystem::directory_iterator(sampleFolderIn(settings().session.folder))) {
        std::error_code isGone;
        bytes += file.file_size(isGone);
        ++count;
    }
    return bytes <= mostBytes && count < mostSamples;
}

std::filesystem::path newSamplePath() {
    static std::atomic<unsigned> count = 0;
    return sampleFolderIn(settings().session.folder) / fmt::format("{}-{}", getpid(), ++count);
}

template <typename Contents>
std::string saveSample(const Contents& contents) {
    const std::filesystem::path path = newSamplePath();
    try {
        std::ofstream file(path, std::ios::binary);
        cereal::BinaryOutputArchive{file}(contents);
        if (file.flush()) {
            return path.filename();
        }
    } catch (const cereal::Exception&) {
        // The disk is full, and the journal is of use without samples.
    }
    std::filesystem::remove(path);
    return {};
}

std::size_t bytesOf(const Launch& launch) {
    std::map<const host::Storage*, Span> hulls;
    for (const host::LaunchArgument& argument : launch.arguments()) {
        if (const auto& memory = argument.memory) {
            Span& hull = hulls.try_emplace(memory->storage.get(), memory->span).first->second;
            hull = {std::min(hull.begin, memory->span.begin), std::max(hull.end, memory->span.end)};
        }
    }
    std::size_t bytes = 0;
    for (const auto& [storage, hull] : hulls) {
        bytes += hull.size();
    }
    return bytes;
}

/// The bytes of the region that lie within the first part of its hull, which starts at `start`.
std::vector<std::byte> gathered(const Region& region, const std::byte* start) {
    const std::size_t first = region.hull().begin;
    std::vector<std::byte> bytes;
    region.sharedWith(Region(Span{first, first + mostBytesOfRead})).forEachSpan([&](Span span) {
        bytes.insert(bytes.end(), start + (span.begin - first), start + (span.end - first));
    });
    return bytes;
}

}  // namespace

std::string sampleLaunch(const Launch& launch) try {
    const KernelSignature& kernel = launch.watched->signature();
    const PermitToWait permit(launch.isHeldUp, kernel.effects.pollsMemory);
    const std::size_t bytes = bytesOf(launch);
    if (!permit.isUnlimited() || kernel.effects.pollsMemory || bytes > mostBytesOfLaunch ||
        !memoryReachedBy(launch).empty() || !hasRoomForSample(bytes)) {
        return {};
    }
    std::vector<Argument> arguments = bindArguments(launch.witness.launch(), kernel);
    LaunchOptions options{.waitFor = launch.waitFor};
    addWrittenMaps(arguments, recordsOf(launch.witness.launch()), launch.device, options);
    const BufferViews views = viewAsBuffers(launch, arguments);
    if (!views.obstacle.empty()) {
        return {};
    }
    const Snapshot before =
        takeSnapshot(launch.queue, views.arguments, launch.range, options.waitFor, SnapshotExtent::UsedPart);
    for (const cl::Event& copy : options.waitFor) {
        copy.wait();
    }
    Recorder recorder;
    recorder.add(launch.watched->source(), kernel, before, nullptr);
    return saveSample(recorder.recording);
} catch (const UnsupportedArgument&) {
    return {};
} catch (const cl::Error&) {
    return {};
} catch (const Error&) {
    // A recording cannot name every image format.
    return {};
}

std::string sampleFromDevice(const Call& call, const host::Touch& touch) try {
    const PermitToWait permit(call.isHeldUp(), false);
    const auto waitFor = call.waitList();
    const Span hull = touch.region.hull();
    std::vector<std::byte> bytes(std::min(hull.size(), mostBytesOfRead));
    if (!permit.isUnlimited() || !waitFor || touch.memory.image || touch.memory.storage->isShared ||
        touch.handle == nullptr || !hasRoomForSample(bytes.size())) {
        return {};
    }
    const cl::Buffer buffer(static_cast<cl_mem>(const_cast<void*>(touch.handle)), true);
    readWithoutFinishing(call.queue(), buffer, hull.begin, bytes, *waitFor);
    return saveSample(gathered(touch.region, bytes.data()));
} catch (const cl::Error&) {
    return {};
}

std::string sampleFromHost(const Region& addresses) {
    if (!hasRoomForSample(std::min(addresses.byteCount(), mostBytesOfRead))) {
        return {};
    }
    return saveSample(gathered(addresses, reinterpret_cast<const std::byte*>(addresses.hull().begin)));
}

}  // namespace clcheck::layer
