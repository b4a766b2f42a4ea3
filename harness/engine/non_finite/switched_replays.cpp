#include "engine/non_finite/switched_replays.hpp"

#include <fmt/core.h>

#include "core/support/error.hpp"
#include "engine/checked/without_printf.hpp"
#include "engine/recording/float_slots.hpp"

namespace clcheck {
namespace {

constexpr std::size_t slotsOfSite = 2;

std::size_t wordOfSlot(std::size_t slot) {
    return CLC_ORIGINS_HEADER + slot * CLC_ORIGIN_WORDS;
}

double setUpSecondsOf(const SwitchedKernels& kernels) {
    double seconds = 0;
    for (const auto& [name, kernel] : kernels) {
        seconds += kernel.instrumentSeconds() + kernel.buildSeconds();
    }
    return seconds;
}

}  // namespace

SwitchedReplays::SwitchedReplays(const ReplayContext& context, const std::vector<NonFiniteValue>& values,
                                 SwitchedKernels& kernels)
    : context_(context), values_(values), finiteInputs_(withFiniteInputs(context.recording)), kernels_(kernels) {}

bool SwitchedReplays::areSpent() const {
    // So many name a single origin, however long each takes.
    constexpr unsigned fewestRuns = 5;
    constexpr double mostSeconds = 10;
    return runs_ >= fewestRuns && seconds_ > mostSeconds;
}

SwitchedReplays::Outcome SwitchedReplays::run(const Setting& setting) {
    constexpr double mostBuildSeconds = 60;
    const auto start = Clock::now();
    const double setUpBefore = setUpSecondsOf(kernels_);
    // A loop that waits for an infinity does not end once that is replaced.
    const double limit = runs_ == 0 ? mostBuildSeconds + context_.record.timeoutSeconds() : 5 + 10 * firstSeconds_;
    context_.record.enter(
        {.activity = "looking for the origin of a NaN or an infinity", .limitSeconds = limit, .isOptional = true});
    const Recording& recording = setting.replacesMeant && finiteInputs_ ? *finiteInputs_ : context_.recording;
    Tables tables;
    const PassOutputs outputs = Replay(context_.session, recording, DeviceMemory::Start::Untracked,
                                       [&](std::size_t index, DeviceMemory& memory) {
                                           runLaunch(recording.launches[index], index, memory, setting, tables);
                                       })
                                    .finish();
    Outcome outcome{.usesMeant = finiteInputs_.has_value()};
    for (const auto& [source, table] : tables) {
        readTable(table.first, *source, table.second, outcome);
    }
    outcome.classes.reserve(values_.size());
    for (const NonFiniteValue& value : values_) {
        outcome.classes.push_back(classOfFloat(&outputs.contents.at(value.buffer)[value.byte], value.type));
    }
    (runs_++ == 0 ? firstSeconds_ : seconds_) += secondsSince(start) - (setUpSecondsOf(kernels_) - setUpBefore);
    return outcome;
}

void SwitchedReplays::runLaunch(const RecordedLaunch& launch, std::size_t index, DeviceMemory& memory,
                                const Setting& setting, Tables& tables) {
    const DeviceSession& session = context_.session;
    const PlainProgram& program = context_.programs[launch.program];
    // Faults are made harmless without any check, as they were in the checked launch.
    CheckedKernel& kernel =
        kernels_
            .try_emplace({launch.program, launch.signature.name}, session.context, session.device,
                         withoutPrintf(program.source, launch.signature), launch.signature, CheckSet::none())
            .first->second;
    LaunchOptions options;
    options.mayBlock = false;  // So it is never screened, and runs once.
    options.observation = Observation::NonFinite;
    options.reachedMemory = memory.variables().stateOf(program).memoryReachedBy(launch.signature, session.queue);
    options.prepareObservations = [&](const CheckedSource& source) {
        auto& [firstLaunch, table] = tables[&source];
        if (table() == nullptr) {
            firstLaunch = index;
            table = makeTable(index, source, setting);
        }
        const cl_ulong key = MakingKey{index} << CLC_KEY_LAUNCH_SHIFT;
        session.queue.enqueueWriteBuffer(table, CL_TRUE, CLC_ORIGINS_LAUNCH_KEY * sizeof key, sizeof key, &key);
        return table;
    };
    const PendingLaunch pending = kernel.enqueue(session.queue, memory.argumentsOf(launch), launch.range, options);
    if (pending.kernelEvent() == nullptr) {
        throw Error(fmt::format("`{}` cannot be replayed: {}", launch.signature.name, pending.obstacle));
    }
    pending.collect();
}

Maker SwitchedReplays::makerOf(std::size_t launch, const Site& site, std::size_t slot) const {
    const RecordedLaunch& launched = context_.recording.launches[launch];
    return {launched.program,
            launched.signature.name,
            site.location.file,
            {site.location.line, site.location.column, site.location.length},
            site.operation,
            site.type,
            slot % slotsOfSite == 0 ? Rule::NonFiniteMade : Rule::NanOfInfinities};
}

cl::Buffer SwitchedReplays::makeTable(std::size_t launch, const CheckedSource& source, const Setting& setting) const {
    std::vector<cl_ulong> words(wordOfSlot(slotsOfSite * source.sites.size()));
    words[CLC_ORIGINS_REPLACES_CONSTANTS] = setting.replacesMeant ? 1 : 0;
    for (std::size_t slot = 0; slot < slotsOfSite * source.sites.size(); ++slot) {
        const Maker maker = makerOf(launch, source.sites[slot / slotsOfSite], slot);
        const auto own = setting.switches.find(maker);
        const MakerSwitch chosen =
            own != setting.switches.end()
                ? own->second
                : MakerSwitch{.keptUntil = setting.replaced.contains(maker.rule) ? 0 : endOfKeys};
        cl_ulong* entry = &words[wordOfSlot(slot)];
        entry[CLC_ORIGIN_KEPT_FROM] = chosen.keptFrom;
        entry[CLC_ORIGIN_KEPT_UNTIL] = chosen.keptUntil;
        entry[CLC_ORIGIN_WATCHED] = chosen.watched;
        entry[CLC_ORIGIN_FIRST_LAUNCH_KEY] = endOfKeys;
    }
    return {context_.session.queue, words.begin(), words.end(), false};
}

void SwitchedReplays::readTable(std::size_t launch, const CheckedSource& source, const cl::Buffer& table,
                                Outcome& outcome) const {
    std::vector<cl_ulong> words(wordOfSlot(slotsOfSite * source.sites.size()));
    context_.session.queue.enqueueReadBuffer(table, CL_TRUE, 0, words.size() * sizeof(cl_ulong), words.data());
    outcome.usesMeant = outcome.usesMeant || words[CLC_ORIGINS_MET_CONSTANT] != 0;
    for (std::size_t slot = 0; slot < slotsOfSite * source.sites.size(); ++slot) {
        const cl_ulong* entry = &words[wordOfSlot(slot)];
        if (entry[CLC_ORIGIN_COUNT] == 0) {
            continue;
        }
        const Site& site = source.sites[slot / slotsOfSite];
        Makings& makings =
            outcome.makers.try_emplace(makerOf(launch, site, slot), Makings{site, &source}).first->second;
        const auto item = static_cast<std::uint32_t>(~entry[CLC_ORIGIN_FIRST_ITEM]);
        makings.count += entry[CLC_ORIGIN_COUNT];
        makings.first = std::min<MakingKey>(
            makings.first, entry[CLC_ORIGIN_FIRST_LAUNCH_KEY] + (MakingKey{item} << CLC_KEY_ITEM_SHIFT));
        if (makings.watchedClass == 0 && entry[CLC_ORIGIN_CLASS] != 0) {
            makings.site = site;
            makings.watchedClass = static_cast<unsigned>(entry[CLC_ORIGIN_CLASS]);
            std::copy_n(entry + CLC_ORIGIN_OPERANDS, CLC_MOST_OPERANDS, makings.watchedOperands.begin());
        }
    }
}

}  // namespace clcheck
