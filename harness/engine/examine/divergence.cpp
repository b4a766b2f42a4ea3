#include "engine/examine/divergence.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "engine/recording/last_change.hpp"

namespace clcheck {
namespace {

/// Turns the buffers that matter after a transfer into those that matter before it.
void followBack(const Transfer& transfer, const Recording& recording, std::set<std::size_t>& followed) {
    if (transfer.direction == Transfer::Direction::Read || !followed.contains(transfer.buffer)) {
        return;
    }
    const bool isCopy = transfer.direction == Transfer::Direction::Copy;
    if ((isCopy ? transfer.source.size : transfer.bytes.size()) == recording.buffers[transfer.buffer].byteCount) {
        followed.erase(transfer.buffer);
    }
    if (isCopy) {
        followed.insert(transfer.source.buffer);
    }
}

}  // namespace

std::vector<std::size_t> comparedInLaunchOrder(const Recording& recording) {
    std::vector<std::size_t> order;
    for (std::size_t index = 0; index < recording.buffers.size(); ++index) {
        if (recording.buffers[index].isCompared()) {
            order.push_back(index);
        }
    }
    std::ranges::stable_sort(order, {}, [&](std::size_t index) {
        const auto& writers = recording.buffers[index].writers;
        return writers.empty() ? recording.launches.size() - 1 : writers.back();
    });
    return order;
}

void Divergence::add(std::size_t buffer, const OutputComparison& output) {
    const auto& writers = recording_.buffers[buffer].writers;
    if (!writers.empty() && !isTransferredAfterLaunches(recording_, buffer) && !output.expected.bytes.empty()) {
        states_.push_back({buffer, writers.back(), output.mismatches == 0, output.name});
    }
}

std::optional<CheckpointMismatch> Divergence::compareCheckpoints(
    Judge& judge, const std::function<void(const LaunchWatcher&)>& replay) {
    if (std::ranges::all_of(recording_.buffers,
                            [](const RecordedBuffer& buffer) { return buffer.checkpoints.empty(); })) {
        return std::nullopt;
    }
    std::optional<CheckpointMismatch> first;
    replay([&](std::size_t launch, const DeviceMemory& memory) {
        for (std::size_t index = 0; index < recording_.buffers.size() && !first; ++index) {
            const RecordedBuffer& buffer = recording_.buffers[index];
            if (!buffer.checkpoints.contains(launch)) {
                continue;
            }
            OutputComparison output{.name = buffer.name,
                                    .actual = buffer.arrayOf(memory.read(index)),
                                    .expected = buffer.arrayOf(buffer.checkpoints.at(launch))};
            auto finding = judge.compare({index, launch}, output);
            output.name = fmt::format("{}@{}", buffer.name, launch + 1);
            states_.push_back({index, launch, !finding, output.name});
            if (finding) {
                finding->object = output.name;
                finding->location = writtenThrough(index, launch);
                first = {std::move(output), std::move(*finding)};
            }
        }
    });
    return first;
}

Location Divergence::writtenThrough(std::size_t buffer, std::size_t launch) const {
    const auto& [signature, bindings, range, program] = recording_.launches[launch];
    for (std::size_t index = 0; index < bindings.size(); ++index) {
        const auto* part = std::get_if<BufferBinding>(&bindings[index]);
        if (part != nullptr && part->buffer == buffer && signature.parameters[index].isWritten) {
            return signature.parameters[index].location;
        }
    }
    return signature.location;
}

std::vector<Divergence::State> Divergence::sourcesOf(std::size_t launch) const {
    std::set<std::size_t> followed;
    for (const Binding& binding : recording_.launches[launch].bindings) {
        // Also what it only writes, since it may leave a part as it was.
        if (const auto* part = std::get_if<BufferBinding>(&binding)) {
            followed.insert(part->buffer);
        }
    }
    std::vector<State> sources;
    auto transfer = std::make_reverse_iterator(
        std::ranges::upper_bound(recording_.transfers, launch, {}, &Transfer::launchesBefore));
    for (std::size_t before = launch; before > 0 && !followed.empty(); --before) {
        for (; transfer != recording_.transfers.rend() && transfer->launchesBefore == before; ++transfer) {
            followBack(*transfer, recording_, followed);
        }
        std::erase_if(followed, [&](std::size_t buffer) {
            const bool isWriter = std::ranges::binary_search(recording_.buffers[buffer].writers, before - 1);
            sources.insert(sources.end(), isWriter ? 1 : 0, {buffer, before - 1});
            return isWriter;
        });
    }
    std::ranges::sort(sources, {}, &State::buffer);
    return sources;
}

const Divergence::State* Divergence::known(const State& source) const {
    const auto found = std::ranges::find_if(
        states_, [&](const State& state) { return state.buffer == source.buffer && state.launch == source.launch; });
    return found == states_.end() ? nullptr : &*found;
}

const Divergence::State* Divergence::wrongSourceOf(std::size_t launch) const {
    const State* earliest = nullptr;
    std::vector<bool> isUpstream(launch + 1);
    isUpstream[launch] = true;
    for (std::size_t current = launch + 1; current-- > 0;) {
        for (const State& source : isUpstream[current] ? sourcesOf(current) : std::vector<State>{}) {
            const State* state = known(source);
            if (state != nullptr && state->isRight) {
                continue;
            }
            isUpstream[source.launch] = true;
            if (state != nullptr && (earliest == nullptr || state->launch < earliest->launch)) {
                earliest = state;
            }
        }
    }
    return earliest;
}

std::string Divergence::verdictOn(std::size_t launch) const {
    if (const State* source = wrongSourceOf(launch)) {
        return fmt::format("this may follow from `{}`, which is already wrong after launch {}",
                           recording_.buffers[source->buffer].name, source->launch + 1);
    }
    std::vector<std::string> unknown;
    for (const State& source : sourcesOf(launch)) {
        if (known(source) == nullptr) {
            unknown.push_back(
                fmt::format("`{}` after launch {}", recording_.buffers[source.buffer].name, source.launch + 1));
        }
    }
    const bool isFirst =
        std::ranges::none_of(states_, [&](const State& state) { return !state.isRight && state.launch < launch; });
    if (unknown.empty()) {
        return fmt::format("launch {} {}: all that it starts from is right", launch + 1,
                           isFirst ? "is the first that diverges" : "diverges by itself");
    }
    return fmt::format("launch {} is {}known to diverge; the fault may be earlier, since no reference gives {}",
                       launch + 1, isFirst ? "the first that is " : "", fmt::join(unknown, " or "));
}

void Divergence::annotate(std::vector<Finding>& findings) const {
    for (Finding& finding : findings) {
        const auto state = std::ranges::find(states_, finding.object, &State::reportedAs);
        if (recording_.launches.size() > 1 && finding.kind == Kind::Mismatch && state != states_.end()) {
            finding.message += fmt::format(" after launch {}, of `{}`", state->launch + 1,
                                           recording_.launches[state->launch].signature.name);
            finding.notes.push_back({verdictOn(state->launch)});
            if (const State* source = wrongSourceOf(state->launch)) {
                const auto earlier = std::ranges::find_if(findings, [&](const Finding& other) {
                    return other.kind == Kind::Mismatch && other.object == source->reportedAs;
                });
                finding.fedBy = earlier == findings.end() ? finding.fedBy : std::vector{earlier->location};
            }
        }
    }
    std::ranges::stable_sort(findings, {}, [&](const Finding& finding) {
        const auto state = std::ranges::find(states_, finding.object, &State::reportedAs);
        return state == states_.end() ? recording_.launches.size() - 1 : state->launch;
    });
}

}  // namespace clcheck
