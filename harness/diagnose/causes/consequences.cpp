#include "diagnose/causes/consequences.hpp"

#include <algorithm>

namespace clcheck {
namespace {

bool isAmong(Kind kind, std::initializer_list<Kind> kinds) {
    return std::ranges::count(kinds, kind) != 0;
}

Link linkIf(bool holds, Link link) {
    return holds ? link : Link::None;
}

/// Whether the kernel goes on with a value that its author did not mean.
bool spoilsValues(const Finding& finding) {
    if (finding.severity == Severity::Error) {
        return !isAmong(finding.kind,
                        {Kind::Mismatch, Kind::Unchecked, Kind::Crash, Kind::Timeout, Kind::BuildError}) &&
               finding.rule != Rule::UnreadableExpectation;
    }
    return !isAmong(finding.kind, {Kind::Race, Kind::Uninitialized, Kind::Unchecked}) && !isAboutHost(finding.kind) &&
           finding.rule != Rule::NeedsLanguageVersion && finding.rule != Rule::LaunchesDiffer;
}

/// Both tell of the NaN or the infinity that one operation makes, and the first also knows where it ends up.
bool saysMoreThan(const Finding& one, const Finding& other) {
    return one.kind == Kind::NonFinite && (other.rule == Rule::NewNan || other.rule == Rule::NotFinite) &&
           one.location == other.location;
}

Link byValueFlow(const Finding& cause, const Finding& effect) {
    if (saysMoreThan(cause, effect) || saysMoreThan(effect, cause)) {
        return linkIf(cause.kind == Kind::NonFinite, Link::Certain);
    }
    // A read that races with the first write may only have come too early, however mild the race.
    const bool spoils = spoilsValues(cause) || (cause.kind == Kind::Race && effect.kind == Kind::Uninitialized);
    if (std::ranges::count(effect.fedBy, cause.location) == 0 || !spoils || isAboutTypes(effect) ||
        cause.kind == Kind::UnwrittenOutput) {
        return Link::None;
    }
    // A checked read outside an object gives 0, which is never too large.
    if (cause.kind == Kind::OutOfBounds &&
        (isAmong(effect.kind, {Kind::Overflow, Kind::Truncation, Kind::Signedness}) ||
         effect.rule == Rule::AlwaysFalse)) {
        return Link::None;
    }
    // Findings at one place are many, and the flow says only that one of them matters.
    const bool isOnePlace = cause.location == effect.location;
    if (isOnePlace &&
        (cause.kind == effect.kind || (cause.workItem && isAmong(effect.kind, {Kind::OutOfBounds, Kind::Race})))) {
        return Link::None;
    }
    return isAboutTypes(cause) ? Link::Certain : (cause.severity == Severity::Error ? Link::Traced : Link::Likely);
}

bool isOnOneObject(const Finding& one, const Finding& other) {
    return !one.object.empty() && one.object == other.object;
}

bool notesPlace(const Finding& finding, const Location& place) {
    return place.line != 0 && std::ranges::count(finding.notes, place, &Note::location) != 0;
}

/// What a wrong launch or a divergent barrier does to memory.
Link byExecution(const Finding& cause, const Finding& effect) {
    if (cause.kind == Kind::LaunchShape) {
        const bool repeats = cause.rule == Rule::AxisNotAsked;
        return linkIf(effect.kind == Kind::Race || effect.kind == Kind::UnwrittenOutput ||
                          (effect.kind == Kind::OutOfBounds && !repeats),
                      Link::Certain);
    }
    return linkIf(cause.kind == Kind::BarrierDivergence && effect.kind == Kind::UnwrittenOutput, Link::Likely);
}

Link ofUnwrittenOutput(const Finding& cause, const Finding& effect) {
    return linkIf(isOnOneObject(cause, effect) && cause.severity == Severity::Error &&
                      isAmong(cause.kind, {Kind::OutOfBounds, Kind::Race, Kind::Uninitialized, Kind::Misaligned}),
                  Link::Traced);
}

bool isSuspect(const Symptom& cause, const std::string& outputName) {
    const auto output = std::ranges::find(cause.run.outputs, outputName, &OutputComparison::name);
    return output != cause.run.outputs.end() &&
           std::ranges::any_of(output->explanations, [&](const Explanation& explanation) {
               return std::ranges::count(explanation.suspects, cause.index) != 0;
           });
}

Link ofMismatch(const Symptom& cause, const Finding& mismatch) {
    if (cause.finding.kind == Kind::Mismatch) {
        return linkIf(mismatch.fedBy == std::vector{cause.finding.location}, Link::Likely);
    }
    if (!spoilsValues(cause.finding)) {
        return Link::None;
    }
    const bool isOwn = isOnOneObject(cause.finding, mismatch);
    if (isSuspect(cause, mismatch.object)) {
        return isOwn ? Link::Certain : Link::Traced;
    }
    if (cause.finding.kind == Kind::UnwrittenOutput && !isOwn) {
        return Link::None;
    }
    return isOwn ? Link::Traced : (cause.isError() ? Link::Likely : Link::Possible);
}

Link ofCrash(const Symptom& cause, const Symptom& crash) {
    // The host's run begins with the failed call that the program did not get over.
    if (cause.finding.rule == Rule::FailedCall) {
        return linkIf(cause.index == 0 && cause.sharesRunWith(crash), Link::Likely);
    }
    // A faulty launch is made harmless, so it brings down no other kernel, nor the host.
    if (!isAboutHost(cause.finding.kind) && !cause.sharesRunWith(crash)) {
        return Link::None;
    }
    return linkIf(cause.isError() && isAmong(cause.finding.kind, {Kind::ApiMisuse, Kind::HostMemory, Kind::OutOfBounds,
                                                                  Kind::Misaligned, Kind::BarrierDivergence}),
                  isAboutHost(cause.finding.kind) ? Link::Traced : Link::Possible);
}

/// The notes of an unwritten read name the launches that should have written it, with their kernels.
Link byEarlierLaunch(const Symptom& cause, const Symptom& effect) {
    if (effect.finding.kind != Kind::Uninitialized || cause.sharesRunWith(effect) ||
        !isAmong(cause.finding.kind, {Kind::OutOfBounds, Kind::LaunchShape, Kind::BarrierDivergence})) {
        return Link::None;
    }
    const bool losesStores = cause.finding.kind != Kind::OutOfBounds || cause.finding.access != AccessKind::Read;
    const auto namesIt = [&](const Note& note) {
        return note.kernel == cause.run.caseName && notesPlace(cause.finding, note.location);
    };
    return linkIf(losesStores && std::ranges::any_of(effect.finding.notes, namesIt), Link::Likely);
}

/// A finding about the host's types names the kernel among its parties, and the call and the parameter in its notes.
bool followsFromHostType(const Symptom& cause, const Symptom& effect) {
    const Finding& finding = effect.finding;
    if (cause.finding.rule != Rule::HostType || isAboutTypes(finding)) {
        return false;
    }
    if (isAboutHost(finding.kind) && finding.kind != Kind::Ordering && cause.sharesRunWith(effect)) {
        return notesPlace(cause.finding, finding.location);
    }
    const auto isNoted = [&](const Location& place) { return notesPlace(cause.finding, place); };
    return std::ranges::count(cause.finding.parties, effect.run.caseName) != 0 && !cause.sharesRunWith(effect) &&
           ((isOnOneObject(cause.finding, finding) && finding.kind != Kind::Race) ||
            std::ranges::any_of(finding.fedBy, isNoted));
}

Link ofFailedCall(const Symptom& cause, const Symptom& call) {
    const Finding& finding = cause.finding;
    if (finding.rule == Rule::FailedCall) {
        return linkIf(
            cause.sharesRunWith(call) && cause.index < call.index && notesPlace(call.finding, finding.location),
            Link::Traced);
    }
    // It is refused the size that a kernel has run past, or the object that was released.
    const bool blamesSameCall =
        finding.origin && finding.kind != Kind::Uninitialized && notesPlace(call.finding, finding.origin->location);
    return linkIf(
        blamesSameCall || (cause.isError() && finding.location.line != 0 && finding.location == call.finding.location),
        Link::Likely);
}

}  // namespace

Link linkBetween(const Symptom& cause, const Symptom& effect) {
    const Finding& finding = effect.finding;
    if (followsFromHostType(cause, effect)) {
        return Link::Certain;
    }
    if (finding.rule == Rule::FailedCall) {
        return ofFailedCall(cause, effect);
    }
    if (finding.kind == Kind::Crash && finding.rule != Rule::ReferenceCrash) {
        return ofCrash(cause, effect);
    }
    if (!cause.sharesRunWith(effect)) {
        return byEarlierLaunch(cause, effect);
    }
    if (finding.kind == Kind::LaunchError) {
        return linkIf(isAboutTypes(cause.finding) && cause.finding.location == finding.location, Link::Certain);
    }
    if (finding.kind == Kind::Mismatch) {
        return ofMismatch(cause, finding);
    }
    const Link ofOutput =
        finding.kind == Kind::UnwrittenOutput ? ofUnwrittenOutput(cause.finding, finding) : Link::None;
    return std::max({ofOutput, byValueFlow(cause.finding, finding), byExecution(cause.finding, finding)});
}

}  // namespace clcheck
