#include "intercept/non_finite/sightings.hpp"

#include <fmt/core.h>

#include <atomic>
#include <bit>
#include <cstring>
#include <deque>

#include "intercept/callbacks/queue_blockers.hpp"
#include "intercept/hooks/intercept.hpp"
#include "intercept/layer/settings.hpp"
#include "intercept/lineage/deliveries.hpp"
#include "intercept/non_finite/record_versions.hpp"
#include "intercept/non_finite/version_copies.hpp"

namespace clcheck::layer {
namespace {

/// A read or a map of what a kernel has computed.
struct FloatRead {
    VersionPointer version;
    host::CommandPointer command;
    Region addresses;
    Region bytes;  ///< Within the storage.
};

struct DueSighting {
    VersionPointer version;
    std::string sort;
    std::vector<std::byte> values;
    host::CommandPointer read;
};

/// The model's lock guards it.
struct Sightings {
    std::deque<FloatRead> unfinished;
    std::vector<DueSighting> due;
    std::map<std::string, unsigned> counts;  ///< By NonFiniteSighting::sort.
};

std::atomic<bool> hasDueSightings = false;
std::atomic<unsigned> savedRecordings = 0;
std::atomic<bool> hasSavedSightings = false;

/// Calls `visit(data, offset)` for each run of bytes that the host has of the output.
void forEachRunOfOutput(const FloatRead& read, const auto& visit) {
    const Span output = read.version->output.span;
    forEachRun(read.addresses, read.bytes, [&](Span addresses, Span bytes) {
        const Span shared{std::max(bytes.begin, output.begin), std::min(bytes.end, output.end)};
        if (shared.begin < shared.end) {
            const auto* data = reinterpret_cast<const std::byte*>(addresses.begin + (shared.begin - bytes.begin));
            visit(std::span(data, shared.size()), shared.begin - output.begin);
        }
    });
}

/// An output with a mask has infinities each time, so only the first few of a sort are replayed, and then ever fewer.
bool isWorthReplaying(const std::string& sort) {
    constexpr unsigned firstFew = 8;
    const unsigned count = ++processWide<Sightings>().counts[sort];
    return count <= firstFew || (std::has_single_bit(count) && std::countr_zero(count) % 2 == 0);
}

void leaveSighting(DueSighting& due) {
    auto& [version, sort, values, read] = due;
    constexpr unsigned mostRecordings = 64;
    const Session& session = settings().session;
    if (isSightingSaved(session, sort, values)) {
        return;
    }
    const bool hasRoom = savedRecordings < mostRecordings;
    const FloatOutput& output = version->output;
    NonFiniteSighting sighting{
        .data = {.kernel = output.kernel->launched->identity, .obstacle = "too many other outputs had some"},
        .output = output.kernel->launched->signature.parameters[output.parameter].name};
    if (hasRoom) {
        sighting = recordVersion(version);
    }
    const auto computes = [](const RecordedLaunch& launch) { return launch.signature.effects.computesWithFloats; };
    if (sighting.data.obstacle.empty() && std::ranges::none_of(sighting.data.recording.launches, computes)) {
        return;
    }
    savedRecordings += sighting.data.obstacle.empty() ? 1 : 0;
    if (hasRoom && (!sighting.data.obstacle.empty() || sighting.startsTooLate)) {
        raiseAlarm();
    }
    sighting.sort = sort;
    sighting.values = std::move(values);
    sighting.read = {fmt::format("the host gets `{}` by this {}", sighting.output, read->function),
                     read->site.location(), NoteRole::Call};
    hasSavedSightings = true;
    saveSighting(session, std::move(sighting));
}

/// Such a derivation keeps no state that a later launch could need, only the inputs from being dropped.
bool startsFromHost(const Derivation& derivation) {
    return std::ranges::all_of(derivation.inputs, [](const DerivationInput& input) {
        return !input.version || !input.isRead || (!input.version->derivation && input.result.expired());
    });
}

void scanRead(const FloatRead& read) {
    Version& version = *read.version;
    const FloatSlots slots = version.output.slots();
    unsigned classes = 0;
    std::size_t size = 0;
    forEachRunOfOutput(read, [&](std::span<const std::byte> data, std::size_t offset) {
        classes |= slots.classesIn(data, offset);
        size += data.size();
    });
    const std::shared_ptr<const Derivation> derivation = version.derivation;
    version.scanned = read.bytes.spanCount() == 1 ? read.bytes.hull() : Span{};
    version.isKnownFinite = version.isKnownFinite || (classes == 0 && size == version.output.span.size());
    if (version.isKnownFinite && derivation && startsFromHost(*derivation)) {
        version.derivation.reset();
    }
    if (classes == 0 || !derivation) {
        return;
    }
    const std::string sort =
        fmt::format("{} {} {} {} {}", version.output.kernel->launched->signature.name, version.output.kernel->bit,
                    version.output.parameter, derivation->kernels, classes);
    if (!isWorthReplaying(sort)) {
        return;
    }
    // After an alarm, or in a later test, an equal launch must be followed anew.
    version.recipe = 0;
    std::vector<DueSighting>& due = processWide<Sightings>().due;
    if (const VersionPointer& earlier = derivation->spoiledEarlier) {
        const auto values =
            std::span(earlier->copy->contents.bytes).subspan(earlier->output.span.begin, earlier->output.span.size());
        due.push_back({earlier, sort, {values.begin(), values.end()}, read.command});
    }
    std::vector<std::byte> values(version.output.span.size());
    forEachRunOfOutput(read, [&](std::span<const std::byte> data, std::size_t offset) {
        std::ranges::copy(data, values.begin() + static_cast<std::ptrdiff_t>(offset));
    });
    due.push_back({read.version, sort, std::move(values), read.command});
    hasDueSightings = true;
}

/// Empty when there is nothing new to look at.
std::optional<FloatRead> floatReadOf(Call& call, const Region& addresses) {
    const host::Touch& touch = call.request().touches.front();
    const Model model;
    const VersionPointer& version = touch.memory.storage->contents;
    if (!version || !version->derivation || version->output.kernel == nullptr || !call.command() ||
        addresses.byteCount() != touch.region.byteCount()) {
        return std::nullopt;
    }
    Region bytes = Region(touch.region).shiftedBy(touch.memory.span.begin);
    const bool isScanned = version->scanned.begin <= bytes.hull().begin && bytes.hull().end <= version->scanned.end;
    return isScanned ? std::nullopt : std::optional(FloatRead{version, call.command(), addresses, std::move(bytes)});
}

/// Under the model's lock, no other thread can learn that a read is over and free its memory meanwhile.
void scanFinishedReads() {
    const Model model;
    std::erase_if(processWide<Sightings>().unfinished, [&](const FloatRead& read) {
        const bool isOver = read.command->tick.isComplete();
        if (isOver && model->memory.isReadable(read.addresses.hull())) {
            scanRead(read);
        }
        return isOver;
    });
}

void scanOnceOver(FloatRead read) {
    constexpr std::size_t mostUnfinished = 256;
    const Model model;
    auto& unfinished = processWide<Sightings>().unfinished;
    // Only the last read to one place is still there to look at.
    std::erase_if(unfinished,
                  [&](const FloatRead& earlier) { return earlier.addresses.hull() == read.addresses.hull(); });
    unfinished.push_back(std::move(read));
    if (unfinished.size() > mostUnfinished) {
        unfinished.pop_front();
    }
    model.checker().onWait = scanFinishedReads;
}

}  // namespace

void scanOnceRead(Call& call, const Region& addresses) {
    if (auto read = floatReadOf(call, addresses)) {
        call.afterDriver([read = std::move(*read)](cl_int status) mutable {
            if (status == CL_SUCCESS) {
                scanOnceOver(std::move(read));
            }
        });
    }
}

void scanOnceMapped(Call& call, const Region& addresses) {
    if (auto read = floatReadOf(call, addresses)) {
        scanOnceOver(std::move(*read));
        scanFinishedReads();
    }
}

void recordSightings() {
    if (!hasDueSightings || insideCallback()) {
        return;
    }
    std::vector<DueSighting> due;
    if (const Model model; hasDueSightings.exchange(false)) {
        due.swap(processWide<Sightings>().due);
    }
    for (DueSighting& sighting : due) {
        leaveSighting(sighting);
    }
}

void withdrawSightingsOf(Span data) {
    if (hasSavedSightings) {
        removeSightings(settings().session, {reinterpret_cast<const std::byte*>(data.begin), data.size()});
    }
}

void renewSightings() {
    const Model model;
    processWide<Sightings>().counts.clear();
    savedRecordings = 0;
}

}  // namespace clcheck::layer
