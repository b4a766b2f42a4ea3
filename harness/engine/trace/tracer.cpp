#include "engine/trace/tracer.hpp"
#include "engine/recording/last_change.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/support/error.hpp"
#include "core/support/text.hpp"
#include "diagnose/compare/comparison.hpp"
#include "diagnose/trace/lost_digits.hpp"
#include "diagnose/trace/storing_lines.hpp"
#include "diagnose/trace/work_item_trace.hpp"
#include "engine/examine/launch_error.hpp"
#include "engine/recording/wide_recording.hpp"
#include "engine/replay/failure.hpp"

namespace clcheck {
namespace {

void requireWorkItem(const WorkItem& id, const Range& range, std::size_t launch) {
    WorkItem last{};
    bool isInside = true;
    for (std::size_t axis = 0; axis < id.size(); ++axis) {
        last[axis] = range.offset[axis] + range.global[axis] - 1;
        isInside = isInside && id[axis] >= range.offset[axis] && id[axis] <= last[axis];
    }
    if (!isInside) {
        throw Error(fmt::format("--work-item: launch {} has the work-items ({}) to ({})", launch + 1,
                                fmt::join(range.offset, ", "), fmt::join(last, ", ")));
    }
}

/// Where another check has found a fault, that is the better lead.
bool hasOnlyMismatches(const RunResult& result) {
    return std::ranges::all_of(result.findings, [](const Finding& finding) {
        return finding.kind == Kind::Mismatch || finding.severity == Severity::Warning;
    });
}

}  // namespace

Tracer::Tracer(const ReplayContext& context, Outputs origin)
    : context_(context), origin_(origin), request_(context.record.settings().trace) {
    if (request_ && request_->workItem) {
        launchOfWorkItem_ = launchIndexOf(std::max<std::size_t>(request_->launch, 1), context.recording);
        requireWorkItem(*request_->workItem, context.recording.launches[launchOfWorkItem_].range, launchOfWorkItem_);
    } else if (request_ && !request_->element.empty()) {
        element_ = parseElement(request_->element, request_->launch, context.recording);
    }
}

std::size_t Tracer::lastLaunch() const {
    std::size_t last = launchOfWorkItem_;
    for (const BufferState& state : states_) {
        last = std::max(last, state.launch);
    }
    return last;
}

Finding* Tracer::mismatchOf(const OutputComparison& output) const {
    auto& findings = context_.record.result().findings;
    const auto found = std::ranges::find_if(findings, [&](const Finding& finding) {
        return finding.kind == Kind::Mismatch && finding.object == output.name;
    });
    return found == findings.end() ? nullptr : &*found;
}

void Tracer::run() {
    // The values must be kept before the result is condensed.
    if (request_ ? !request_->workItem && !element_ : context_.record.settings().tracesMismatches) {
        std::ranges::copy_if(context_.record.result().outputs, std::back_inserter(outputs_),
                             [](const OutputComparison& output) { return output.mismatches != 0; });
    }
    context_.record.publish();
    if (request_) {
        element_ || request_->workItem ? traceRequest() : explainMismatches();
        return;
    }
    const std::string obstacle = failureOf([&] { explainMismatches(); });
    if (!obstacle.empty()) {
        mismatchOf(outputs_.front())->notes.push_back({"no more can be said of its origin: " + obstacle});
    }
}

void Tracer::traceRequest() {
    if (element_) {
        states_.push_back({element_->buffer, element_->launch});
    }
    replays_.emplace(context_, TracedReplays::Manner{}).survey(lastLaunch(), states_);
    if (!element_) {
        const std::uint32_t worker = replays_->launchAt(launchOfWorkItem_).workerOf(*request_->workItem);
        context_.record.result().trace = trace::traceWorkItem(*replays_, worker, request_->mostSteps);
        return;
    }
    // The parts of an element can have stores of their own.
    constexpr std::size_t mostStores = 4;
    const ValueGrid grid = valueGridOf(context_.recording.buffers[element_->buffer]);
    std::vector<trace::StoredElement> stored;
    for (const std::size_t slot : element_->slots) {
        const BufferState& state = states_.front();
        const auto part = storedElement(element_->bufferName, grid, {element_->element, slot}, state.contents, state);
        if (stored.size() < mostStores &&
            std::ranges::count(stored, part.writers, &trace::StoredElement::writers) == 0) {
            stored.push_back(part);
        }
    }
    if (stored.size() == 1 && element_->slots.size() == grid.slots().size() && !stored.front().writers.empty()) {
        stored.front().name = element_->bufferName + grid.subscript(element_->element);
    }
    traceElements(stored);
}

void Tracer::traceElements(std::vector<trace::StoredElement> elements) {
    constexpr unsigned mostRuns = 64;
    const BufferState& state = states_.front();
    const bool isAtEnd = state.launch + 1 == context_.recording.launches.size();
    for (trace::StoredElement& element : elements) {
        element.transfers = replays_->transfersOf({state.buffer, element.byte}, state.launch + (isAtEnd ? 1 : 0),
                                                  element.writers.empty() ? trace::Moment{} : element.writers.front());
    }
    std::vector<Trace> traces = trace::traceElements(*replays_, elements, mostRuns);
    RunResult& result = context_.record.result();
    result.trace = std::move(traces.front());
    std::move(traces.begin() + 1, traces.end(), std::back_inserter(result.furtherTraces));
}

void Tracer::explainMismatches() {
    std::erase_if(outputs_, [&](const OutputComparison& output) { return mismatchOf(output) == nullptr; });
    // The findings are in the order of launches, and the earliest is nearest to the cause.
    std::ranges::sort(outputs_, {}, [&](const OutputComparison& output) { return mismatchOf(output); });
    if (outputs_.empty()) {
        return;
    }
    for (const OutputComparison& output : outputs_) {
        const NamedElement named = parseElement(output.name + "[0]", 0, context_.recording);
        const auto& writers = context_.recording.buffers[named.buffer].writers;
        states_.push_back({named.buffer, isTransferredAfterLaunches(context_.recording, named.buffer)
                                             ? named.launch
                                             : std::min(named.launch, writers.empty() ? 0 : writers.back())});
    }
    replays_.emplace(context_, TracedReplays::Manner{.isOptional = !request_}).survey(lastLaunch(), states_);

    std::vector<WrongOutput> wrongs;
    wrongs.reserve(outputs_.size());
    for (const OutputComparison& output : outputs_) {
        const BufferState& state = states_[wrongs.size()];
        const WrongOutput& wrong = wrongs.emplace_back(output, context_.recording.buffers[state.buffer], state);
        if (origin_ == Outputs::OfProgram && !wrong.isReplayed()) {
            throw Error(
                "a replay of the commands that lead to it gives other values, so the result depends on a race, on "
                "unwritten memory or on something that clcheck has not seen");
        }
        explain(output, wrong);
    }
    const WrongOutput& earliest = wrongs.front();
    std::vector<trace::StoredElement> elements{earliest.elementAt(earliest.worst())};
    if (!request_ && earliest.first() != earliest.worst()) {
        elements.push_back(earliest.elementAt(earliest.first()));
    }
    if (request_ || context_.record.settings().detail == OutputDetail::Pictures) {
        traceElements(elements);
    }
    if (const std::string_view run = "clcheck run"; !request_ && context_.record.result().reproduce.starts_with(run)) {
        mismatchOf(outputs_.front())->help =
            fmt::format("to see how {} got its value: clcheck trace{}", elements.front().name,
                        context_.record.result().reproduce.substr(run.size()));
    }
    context_.record.publish();
    rerunInDouble(wrongs);
}

void Tracer::explain(const OutputComparison& output, const WrongOutput& wrong) {
    constexpr std::size_t fewestRight = 8;
    Finding& finding = *mismatchOf(output);
    const trace::Sample sample = wrong.sample();
    const std::vector<Note> stores = trace::storingLines(*replays_, sample, output.mismatches - wrong.unstored());
    finding.notes.insert(finding.notes.end(), stores.begin(), stores.end());
    if (wrong.unstored() != 0) {
        finding.notes.push_back({fmt::format("no launch stored {} of the wrong elements",
                                             stores.empty() ? "any" : grouped(wrong.unstored()))});
    }
    if (!stores.empty() && stores.front().location.line != 0) {
        finding.origin = guessed(originOf(Mistake::StoresWrongValues, stores.front().location, output.name));
    }
    // It is fed by a buffer that is wrong already, whose suspects are the better ones.
    if (!finding.fedBy.empty()) {
        return;
    }
    trace::Suspects suspects = trace::suspectLines(*replays_, sample);
    if (suspects.notes.empty() && sample.right.size() < fewestRight) {
        suspects.notes = trace::suspectLines(*replays_, wrong.sampleByDegree()).notes;
    }
    finding.notes.insert(finding.notes.end(), suspects.notes.begin(), suspects.notes.end());
    finding.fedBy = std::move(suspects.passed);
    if (!suspects.notes.empty()) {
        finding.origin = guessed(originOf(Mistake::SuspectLine, suspects.notes.front().location, {}, {output.name}));
    }
}

void Tracer::rerunInDouble(const std::vector<WrongOutput>& wrongs) try {
    const auto launches = std::span(context_.recording.launches).first(lastLaunch() + 1);
    const auto usesFloats = [](const RecordedLaunch& launch) { return launch.signature.effects.usesFloats; };
    const auto isStored = [](const WrongOutput& wrong) { return wrong.unstored() == 0; };
    if (!hasOnlyMismatches(context_.record.result()) || std::ranges::none_of(launches, usesFloats) ||
        std::ranges::count(outputs_, 0.0, &OutputComparison::errorInDouble) == 0 ||
        std::ranges::none_of(wrongs, isStored) || context_.session.device.getInfo<CL_DEVICE_DOUBLE_FP_CONFIG>() == 0) {
        return;
    }
    const std::optional<Recording> recording = withDoubles(context_.recording);
    if (!recording) {
        return;
    }
    TracedReplays wide({context_.session, *recording, context_.programs, context_.record},
                       {.isOptional = true, .observation = Observation::StepsInDouble});
    std::vector<BufferState> states = states_;
    wide.survey(lastLaunch(), states);
    for (std::size_t index = 0; index < outputs_.size(); ++index) {
        const RecordedBuffer& buffer = context_.recording.buffers[states[index].buffer];
        const auto isRight = [&](std::vector<std::byte> contents) {
            OutputComparison rerun{.actual = buffer.arrayOf(std::move(contents)),
                                   .expected = outputs_[index].expected,
                                   .allowed = outputs_[index].allowed};
            return !compareOutput(rerun, buffer.tolerance, layoutOf(buffer));
        };
        // If the traced kernel is right in float too, it is not the digits that fix it.
        if (!isRight(narrowed(buffer, std::move(states[index].contents))) || isRight(states_[index].contents)) {
            continue;
        }
        const std::size_t byte = wrongs[index].byteOf(wrongs[index].worst());
        const auto loss = trace::findLostDigits({*replays_, states_[index].writerOf(byte)},
                                                {wide, states[index].writerOf(byte * wideningOf(buffer))});
        Finding& finding = *mismatchOf(outputs_[index]);
        std::erase_if(finding.notes, [](const Note& note) { return note.role == NoteRole::Suspect; });
        Note& note = finding.notes.emplace_back(loss ? loss->operation : Note{});
        note.message.insert(0, loss ? "in double the output is right; " : "in double the output is right");
        finding.origin = loss ? std::optional(loss->remedy) : std::nullopt;
    }
} catch (const Error&) {
    // Not every kernel builds with doubles: `as_uint` of one, for example, does not.
} catch (const cl::Error&) {
    // Nor does twice the local memory always fit.
}

}  // namespace clcheck
