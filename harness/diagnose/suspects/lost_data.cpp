// Results that nothing reads, inputs that no kernel gets, and memory that the host changes unseen.

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/support/text.hpp"
#include "diagnose/suspects/inquiry.hpp"

namespace clcheck::suspects {
namespace {

class LostData {
public:
    explicit LostData(Inquiry& inquiry) : inquiry_(inquiry), flow_(inquiry.flow) {
        for (const Production& production : flow_.productions) {
            if (!production.taken.empty() || production.isCut) {
                usefulSeries_.insert(seriesOf(production));
            }
        }
        for (const Consumption& consumption : flow_.consumptions) {
            if (consumption.isReadBack() && consumption.use->reads) {
                lastReadOfSize_[consumption.use->memory.span.size()] = &consumption;
            }
            lastRead_ = consumption.isReadBack() ? consumption.number : lastRead_;
        }
    }

    void find() {
        std::set<Series> judged;
        // The last of a series is the nearest to the result.
        for (std::size_t index = flow_.productions.size(); index-- != 0;) {
            const Production* production = &flow_.productions[index];
            if (!production->taken.empty() || production->isCut || production->entry->isRefused ||
                production->use->memory.hostAccess == HostAccess::Always ||
                !judged.insert(seriesOf(*production)).second) {
                continue;
            }
            if (!production->isLaunch()) {
                noteUnusedInput(*production);
            } else if (inquiry_.parameterOf(*production) == nullptr) {
                // Nothing is known of the kernel, so this may well be its input.
            } else if (production->overwriter) {
                noteOverwrittenResult(*production, *production->overwriter);
            } else {
                noteUnreadResult(*production);
            }
        }
        noteReadsOfNoResult();
        noteUnmappedChanges();
        noteRunningTotals();
    }

private:
    /// The commands of one line, on one of their operands.
    using Series = std::tuple<SiteNumber, std::uint32_t, unsigned>;

    static Series seriesOf(const UseAt& at) { return {at.entry->site, at.entry->kernel, at.use->parameter}; }

    /// Data that is lost reaches no read, which here is no reason to rank it lower.
    void add(const UseAt& at, Suspect suspect) {
        Lead& lead = inquiry_.add(at.number, std::move(suspect));
        lead.relevance = Relevance::ReachesLastRead;
    }

    [[nodiscard]] Note creationOf(const UseAt& at, const char* which) const {
        return Note::pointingAt(inquiry_.journal.sites[at.use->memory.created],
                                fmt::format("{} is created here", which));
    }

    [[nodiscard]] Note writingOf(const Production& result) const {
        return {fmt::format("{} {} {}", inquiry_.nameOf(*result.entry), result.isExact ? "writes" : "may write",
                            inquiry_.memoryNameOf(result)),
                inquiry_.placeOf(*result.entry)};
    }

    [[nodiscard]] bool hasComputedSource(const Consumption& read) const {
        return read.isCut || std::ranges::any_of(read.sources, [&](const Consumption::Source& source) {
                   const CommandKind kind = flow_.productions[source.production].entry->kind;
                   return kind == CommandKind::Launch || kind == CommandKind::Copy;
               });
    }

    void noteOverwrittenResult(const Production& result, const UseAt& overwriter) {
        const bool isRepeat = overwriter.isLaunch() && overwriter.entry->kernel == result.entry->kernel;
        if (isRepeat) {
            add(result,
                {.message = fmt::format("{} overwrites what an earlier one wrote to {}, before anything has read it",
                                        inquiry_.nameOf(*overwriter.entry), inquiry_.memoryNameOf(result)),
                 .location = inquiry_.placeOf(*overwriter.entry),
                 .help = "unless it is only timed, each round may need a read, another offset, or its buffers swapped",
                 .evidence = {Note::pointingAt(inquiry_.placeOfArgument(overwriter), "the argument is set here"),
                              writingOf(result)}});
            return;
        }
        const bool isUsual = usefulSeries_.contains(seriesOf(result));
        const bool isUpload = overwriter.entry->kind == CommandKind::Upload;
        add(result,
            {.message = fmt::format("{} overwrites what {} wrote to {}, before anything has read it",
                                    inquiry_.nameOf(*overwriter.entry), inquiry_.nameOf(*result.entry),
                                    inquiry_.memoryNameOf(result)),
             .location = inquiry_.placeOf(*overwriter.entry),
             .help = overwriter.isLaunch()
                         ? "it may be meant to add to that result, to write elsewhere, or to follow a read"
                     : isUpload ? "it may be meant as a read, or to come before the launch"
                                : "its source and its target may be swapped",
             .evidence = {writingOf(result)},
             .strength = isUsual ? Strength::Faint : (overwriter.isLaunch() ? Strength::Fair : Strength::Strong)});
    }

    /// A later read that could be meant for this result.
    [[nodiscard]] const Consumption* readInPlaceOf(const Production& result) const {
        const auto read = lastReadOfSize_.find(result.use->memory.span.size());
        return read != lastReadOfSize_.end() && read->second->number > result.number &&
                       read->second->use->memory.storage != result.use->memory.storage
                   ? read->second
                   : nullptr;
    }

    /// The host reads back what it has given a launch, or nothing at all, so host and kernel disagree on which is
    /// which.
    void noteSwappedRoles(const Production& result, const Consumption& read) {
        const std::string seen = fmt::format("the host reads the input of {}, and nothing reads its output {}",
                                             inquiry_.nameOf(*result.entry), inquiry_.memoryNameOf(result));
        const Note reading = Note::pointingAt(inquiry_.placeOf(*read.entry), "the host reads it here");
        const Note setting = Note::pointingAt(inquiry_.placeOfArgument(result), "the output is set here");
        const Suspect ofRead{
            seen, reading.location, "the read may be meant for the other buffer", {setting}, Strength::Strong};
        // An input that has data is no output in disguise, unless the host clears those too.
        if (!read.sources.empty()) {
            add(result, ofRead);
        }
        add(result,
            {seen, setting.location, "the two buffers may be set in the wrong order", {reading}, Strength::Strong});
        if (const Parameter* parameter = inquiry_.parameterOf(result)) {
            add(result, {seen,
                         parameter->location,
                         "the kernel may have its parameters in another order than the host",
                         {setting, reading},
                         Strength::Strong});
        }
        if (read.sources.empty()) {
            add(result, ofRead);
        }
    }

    void noteUnreadResult(const Production& result) {
        const std::string unread = fmt::format("nothing reads what {} writes to {}{}", inquiry_.nameOf(*result.entry),
                                               inquiry_.memoryNameOf(result),
                                               usefulSeries_.contains(seriesOf(result)) ? " the last time" : "");
        const Consumption* read = readInPlaceOf(result);
        const auto isSourceOfLaunch = [&](const JournalUse& use) {
            return use.memory.storage == read->use->memory.storage && !use.writes;
        };
        if (read != nullptr && std::ranges::any_of(result.entry->uses, isSourceOfLaunch) && !hasComputedSource(*read)) {
            noteSwappedRoles(result, *read);
        } else if (read != nullptr && std::ranges::any_of(result.entry->uses, isSourceOfLaunch)) {
            add(result, {.message = fmt::format("the host reads the input of {}, and nothing reads its output {}",
                                                inquiry_.nameOf(*result.entry), inquiry_.memoryNameOf(result)),
                         .location = inquiry_.placeOf(*read->entry),
                         .help = "the read may be meant for the other buffer, or the two arguments may be swapped",
                         .evidence = {Note::pointingAt(inquiry_.placeOfArgument(result), "the output is set here"),
                                      writingOf(result)},
                         .strength = Strength::Strong});
        } else if (read != nullptr && !hasComputedSource(*read)) {
            add(result, {.message = unread + ", and the host reads a buffer of that size which no kernel has written",
                         .location = inquiry_.placeOfArgument(result),
                         .help = "the argument, or the read, may be given the wrong buffer",
                         .evidence = {{"the host reads the other buffer", inquiry_.placeOf(*read->entry)},
                                      creationOf(result, "the argument's buffer"),
                                      creationOf(*read, "the other")},
                         .strength = Strength::Strong});
        } else if (result.use->memory.hostAccess == HostAccess::WhenMapped) {
            add(result,
                {.message = fmt::format("no command reads or maps {} after {} writes it", inquiry_.memoryNameOf(result),
                                        inquiry_.nameOf(*result.entry)),
                 .location = inquiry_.placeOf(*result.entry),
                 .help = "if the host uses its own pointer, it must map the memory first: a device may keep a copy",
                 .evidence = {creationOf(result, "the memory")}});
        } else if (lastRead_ < result.number || !usefulSeries_.contains(seriesOf(result))) {
            // Kernels have scratch memory, and outputs that a caller may not want.
            const bool isAnyRead = lastRead_ > result.number;
            add(result,
                {.message = unread + (lastRead_ > result.number ? "" : ", and the host reads nothing after it"),
                 .location = inquiry_.placeOf(*result.entry),
                 .help = "a read may be missing, or come too early, or a later command may be given another buffer",
                 .evidence = {Note::pointingAt(inquiry_.placeOfArgument(result), "the argument is set here"),
                              creationOf(result, "its memory")},
                 .strength = isAnyRead ? Strength::Faint : Strength::Strong});
        }
    }

    void noteUnusedInput(const Production& input) {
        const JournalEntry& entry = *input.entry;
        const std::string what = fmt::format("the {} that {} puts into {}", counted(input.made.byteCount(), "byte"),
                                             entry.function, inquiry_.memoryNameOf(input));
        const bool isBound = inquiry_.parameterOf(input) != nullptr;
        // Outputs are often cleared first, and a map for reading may allow writes.
        if (entry.function.find("Fill") != std::string::npos || (entry.kind == CommandKind::Unmap && isBound) ||
            (input.overwriter && (input.overwriter->isLaunch() || entry.kind == CommandKind::Creation))) {
            return;
        }
        if (input.overwriter) {
            add(input, {.message = fmt::format("{} overwrites {}, before any kernel has read them",
                                               input.overwriter->entry->function, what),
                        .location = inquiry_.placeOf(*input.overwriter->entry),
                        .help = "one of the two may be meant for another buffer, or another offset",
                        .evidence = {Note::pointingAt(inquiry_.placeOf(entry), "they are written here")},
                        .strength = usefulSeries_.contains(seriesOf(input)) ? Strength::Faint : Strength::Fair});
            return;
        }
        add(input,
            {.message = fmt::format("no kernel {} {}", isBound ? "reads" : "is given", what),
             .location = inquiry_.placeOf(entry),
             .help = isBound
                         ? "they may come after the launch that needs them, or the kernel may read another parameter"
                         : "an argument may be given another buffer in its place",
             .evidence = {creationOf(input, "the memory")},
             .strength = usefulSeries_.contains(seriesOf(input)) ? Strength::Faint : Strength::Fair});
    }

    void noteReadsOfNoResult() {
        // A line that polls gets a result in the end.
        std::set<Series> answered;
        for (const Consumption& read : flow_.consumptions) {
            if (hasComputedSource(read)) {
                answered.insert(seriesOf(read));
            }
        }
        for (const Consumption& read : flow_.consumptions) {
            if (!read.isReadBack() || !read.use->reads || answered.contains(seriesOf(read)) ||
                inquiry_.journal.kernels.empty()) {
                continue;
            }
            const Parameter* parameter = inquiry_.parameterOf(read);
            Suspect suspect{
                .message =
                    fmt::format("the host reads a part of {} that no kernel has written", inquiry_.memoryNameOf(read)),
                .location = inquiry_.placeOf(*read.entry),
                .help = "it may be the wrong buffer, or the read may come before the launch",
                .evidence = {creationOf(read, "the memory")},
                // Programs read their inputs back to check them.
                .strength = parameter != nullptr && !parameter->isWritten ? Strength::Faint : Strength::Fair};
            if (read.wanted.contains(read.use->memory.span)) {
                suspect.message =
                    fmt::format("the host reads {}, which no kernel has written", inquiry_.memoryNameOf(read));
            }
            inquiry_.add(read.number, std::move(suspect));
        }
    }

    /// A simulation's state is read and updated in turns too, but hardly with atomics alone.
    void noteRunningTotals() {
        std::set<Series> judged;
        for (const Consumption& update : flow_.consumptions) {
            const Production* earlier =
                update.sources.empty() ? nullptr : &flow_.productions[update.sources.back().production];
            if (!update.isLaunch() || !update.use->reads || !update.use->writes || earlier == nullptr ||
                !earlier->isLaunch() || earlier->entry->kernel != update.entry->kernel ||
                earlier->use->parameter != update.use->parameter || !earlier->firstTaker ||
                !earlier->firstTaker->isReadBack() || !judged.insert(seriesOf(update)).second) {
                continue;
            }
            const Parameter* parameter = inquiry_.parameterOf(update);
            inquiry_.add(
                update.number,
                {.message =
                     fmt::format("{} starts from what an earlier one left in {}, which the host has already read",
                                 inquiry_.nameOf(*update.entry), inquiry_.memoryNameOf(update)),
                 .location = inquiry_.placeOf(*update.entry),
                 .help = "if it holds a sum or a count, it may need to be cleared before each launch",
                 .evidence = {Note::pointingAt(inquiry_.placeOf(*earlier->firstTaker->entry), "the host reads it here"),
                              creationOf(update, "the memory")},
                 .strength = parameter != nullptr && parameter->isOnlyAtomic ? Strength::Fair : Strength::Faint});
        }
    }

    void noteUnmappedChanges() {
        std::map<std::uint64_t, UseAt> settled;
        std::set<std::uint64_t> mapped;
        const auto& entries = inquiry_.journal.entries;
        for (std::size_t number = 0; number < entries.size(); ++number) {
            const JournalEntry& entry = entries[number];
            if (number == inquiry_.journal.gap) {
                return;
            }
            for (const JournalUse& use : entry.uses) {
                const auto earlier = settled.find(use.memory.storage);
                if (earlier != settled.end() && use.digest && entry.kind == CommandKind::Launch && use.reads &&
                    earlier->second.use->digest != use.digest) {
                    noteUnmappedChange(earlier->second, {number, &entry, &use});
                }
            }
            for (const JournalUse& use : entry.uses) {
                settled.insert_or_assign(use.memory.storage, UseAt{number, &entry, &use});
            }
            for (const JournalUse& use : entry.uses) {
                const bool isHandedOver = entry.kind == CommandKind::Creation || entry.kind == CommandKind::Unmap;
                if (entry.kind == CommandKind::Map && use.writes) {
                    mapped.insert(use.memory.storage);
                } else if (entry.kind == CommandKind::Unmap) {
                    mapped.erase(use.memory.storage);
                }
                if (!use.digest || entry.kind == CommandKind::Map || mapped.contains(use.memory.storage) ||
                    (use.writes && !isHandedOver)) {
                    settled.erase(use.memory.storage);
                }
            }
        }
    }

    void noteUnmappedChange(const UseAt& before, const UseAt& launch) {
        inquiry_.add(
            launch.number,
            {.message = fmt::format("the host has changed {} without mapping it, and {} reads it",
                                    inquiry_.memoryNameOf(launch), inquiry_.nameOf(*launch.entry)),
             .location = inquiry_.placeOf(*launch.entry),
             .help =
                 launch.use->memory.isShared
                     ? "a device may not see that; put clEnqueueSVMMap and clEnqueueSVMUnmap around the host's stores"
                     : "a device may not see that; map the buffer for the host's stores, or write to it",
             .evidence = {{fmt::format("it held other bytes at {}", inquiry_.nameOf(*before.entry)),
                           inquiry_.placeOf(*before.entry)}},
             .strength = Strength::Strong});
    }

    Inquiry& inquiry_;
    const DataFlow& flow_;
    std::set<Series> usefulSeries_;
    std::map<std::size_t, const Consumption*> lastReadOfSize_;
    std::size_t lastRead_ = 0;
};

}  // namespace

void findLostData(Inquiry& inquiry) {
    LostData(inquiry).find();
}

}  // namespace clcheck::suspects
