#include "intercept/launch/shortcuts.hpp"

#include "intercept/callbacks/queue_blockers.hpp"
#include "intercept/hooks/initialisation.hpp"
#include "intercept/launch/bound_arguments.hpp"
#include "intercept/launch/deferred_launches.hpp"
#include "intercept/layer/settings.hpp"

namespace clcheck::layer {
namespace {

bool isObjectOrValue(const host::LaunchArgument& argument) {
    return argument.value && argument.value->setPointer == nullptr && argument.sharedAddress == 0;
}

}  // namespace

Shortcuts::Shortcuts(Call& call, const Launch& launch, const BufferRecords& records, LaunchReport& report)
    : call_(call),
      launch_(launch),
      records_(records),
      report_(report),
      isOrderKnown_(!launch.isHeldUp && !hasDeferredLaunches() && !hasBlocker(Blocker::WaitingCommand)) {}

bool Shortcuts::areOpenTo(const Launch& launch, const std::vector<std::size_t>& footprintArguments) {
    static const bool wantsFullCheck = tierOfEnvironment().has_value() || settings().session.countsLines;
    // Footprints can lead to a finding, and its capture needs the state before the launch.
    const bool needsSnapshot = mayBeCaptured(launch) && (launch.numberInRange != 0 || !footprintArguments.empty() ||
                                                         !settings().captureLaunches.empty());
    return !wantsFullCheck && !needsSnapshot && std::ranges::all_of(launch.arguments(), isObjectOrValue) &&
           launch.arguments().size() == launch.watched->signature().parameters.size();
}

VerdictMemo::Question Shortcuts::question() const {
    return {launch_.watched->signature(), launch_.witness.launch(), launch_.range, report_.footprintArguments};
}

WrittenState Shortcuts::stateOf(std::size_t argument) const {
    const auto& record = records_[argument];
    const Parameter& parameter = launch_.watched->signature().parameters[argument];
    return record && (parameter.isRead || parameter.isWritten)
               ? WrittenState{record->written->era(), record->span.begin}
               : WrittenState{};
}

bool Shortcuts::isSettledBy(std::size_t argument, const std::optional<proof::Reach>& reach) const {
    const BufferRecord& record = *records_[argument];
    const auto isWritten = [&](const Region& bytes) {
        return record.written->countsAsWritten(bytes.shiftedBy(record.span.begin));
    };
    return reach && isWritten(reach->needed) &&
           (reach->written.contains(reach->writable) || isWritten(reach->writable));
}

void Shortcuts::markOnceAccepted(std::size_t argument, const Region& written) {
    if (!written.empty()) {
        followProvenWrite(call_, records_[argument], written);
    }
}

bool Shortcuts::recall() {
    const auto verdict = launch_.watched->verdicts().recall(question());
    if (!verdict) {
        return false;
    }
    std::vector<std::size_t> toMark;
    for (std::size_t index = 0; index < verdict->arguments.size(); ++index) {
        const auto& [version, written, reach] = verdict->arguments[index];
        const host::LaunchArgument& argument = launch_.arguments()[index];
        const WrittenState state = stateOf(index);
        const bool isAsBefore = state.isWhole() || state == written;
        if ((version != 0 && (version != argument.version || !argument.isVersioned)) ||
            (!isOrderKnown_ && (version != 0 || !state.isWhole())) || (!isAsBefore && !isSettledBy(index, reach))) {
            return false;
        }
        if (!isAsBefore) {
            toMark.push_back(index);
        }
    }
    for (const std::size_t index : toMark) {
        markOnceAccepted(index, verdict->arguments[index].reach->written);
    }
    report_.take({.findings = verdict->findings, .ranOnDevice = false}, CheckedBy::EarlierLaunch);
    report_.knownFootprints = {verdict, &verdict->footprints};
    return true;
}

/// Arguments within one buffer get one answer.
std::vector<bool> Shortcuts::mapsNeeded(const std::vector<std::size_t>& partlyWritten) const {
    std::vector<bool> isNeeded(records_.size());
    for (const std::size_t index : partlyWritten) {
        if (!isSettledBy(index, settlement_->proof.arguments[index].reach)) {
            for (const std::size_t other : partlyWritten) {
                isNeeded[other] = isNeeded[other] || records_[other]->written == records_[index]->written;
            }
        }
    }
    return isNeeded;
}

bool Shortcuts::clear(const std::vector<Argument>& arguments, const Range& range, LaunchOptions options) try {
    HostQuestions questions{.footprintArguments = options.footprintArguments};
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        if (!stateOf(index).isWhole()) {
            questions.partlyWritten.push_back(index);
        }
    }
    if (!isOrderKnown_ && !questions.partlyWritten.empty()) {
        return false;
    }
    CheckedKernel& kernel = launch_.watched->checkedAndSilent();
    settlement_ = kernel.settle(arguments, range, questions);
    if (!settlement_) {
        return false;
    }
    const std::vector<bool> needsMap = mapsNeeded(questions.partlyWritten);
    std::vector<Argument> mapped = arguments;
    addWrittenMaps(mapped, records_, launch_.device, options, needsMap);
    std::optional<LaunchOutcome> outcome = kernel.checkResidue(launch_.queue, mapped, range, *settlement_, options);
    if (!outcome) {
        return false;
    }
    for (const std::size_t index : questions.partlyWritten) {
        if (!needsMap[index]) {
            markOnceAccepted(index, settlement_->proof.arguments[index].reach->written);
        }
    }
    const CheckedBy means = outcome->ranOnDevice ? CheckedBy::Kernel : CheckedBy::Proof;
    report_.take(std::move(*outcome), means);
    call_.afterDriver([&kernel, settlement = *settlement_, &log = launch_.watched->results().log](cl_int status) {
        if (status == CL_SUCCESS) {
            log.addLines(kernel.linesAfter(settlement), false);
        }
    });
    remember(mapped, options);
    return true;
} catch (const cl::Error&) {
    // The full check has an answer for a lack of memory, and for a launch that the driver refuses.
    return false;
}

void Shortcuts::remember(const std::vector<Argument>& arguments, const LaunchOptions& options) {
    const LaunchOutcome& outcome = report_.outcome();
    // Those change the maps in ways that a repeat need not.
    if (!settlement_ || !report_.hasRun() || outcome.mayHaveCopiedUnwritten() || report_.hasRaces()) {
        return;
    }
    const LaunchInputs inputs =
        launch_.watched->checkedAndSilent().inputsOfOutcome(*settlement_, arguments, options, outcome);
    if (inputs.meets(LaunchInputs::chance())) {
        return;
    }
    RememberedVerdict verdict{.findings = outcome.findings, .footprints = report_.footprints()};
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        const host::LaunchArgument& argument = launch_.arguments()[index];
        const bool contentsCount =
            argument.memory && inputs.hasParameter(index) && launch_.watched->signature().parameters[index].isRead;
        if (contentsCount && (!argument.isVersioned || !isOrderKnown_)) {
            return;
        }
        verdict.arguments.push_back(
            {contentsCount ? argument.version : 0, stateOf(index),
             outcome.findings.empty() ? settlement_->proof.arguments[index].reach : std::nullopt});
    }
    // It rests on marks that a refused launch does not make.
    call_.afterDriver([launch = launch_.witness, watched = launch_.watched, range = launch_.range,
                       footprintArguments = report_.footprintArguments, verdict = std::move(verdict),
                       inputs = inputs | settlement_->slice->codeInputs](cl_int status) mutable {
        if (status == CL_SUCCESS) {
            watched->verdicts().remember({watched->signature(), launch.launch(), range, footprintArguments}, inputs,
                                         std::move(verdict));
        }
    });
}

}  // namespace clcheck::layer
