#include "diagnose/faults/fault_findings.hpp"

#include <algorithm>
#include <utility>

#include "diagnose/advice/advice.hpp"
#include "diagnose/advice/relate_findings.hpp"
#include "diagnose/faults/messages.hpp"
#include "diagnose/faults/unwritten_findings.hpp"
#include "runtime/layout.h"

namespace clcheck {
namespace {

using Describer = void (*)(Finding&, const Site&, const FaultContext&);

constexpr std::array<Describer, ruleTable.size()> describers{
#define CLCHECK_RULE(...) nullptr,
#define CLCHECK_SITE_RULE(name, ...) describe##name,
#include "core/results/rules.inc"
};

Finding describeSite(const Site& site, const FaultContext& context) {
    Finding finding = findingOf(site.rule, site.location, {});
    finding.severity = site.severity.value_or(finding.severity);
    finding.count = context.record.count;
    finding.access = site.access;
    finding.workItem = globalIdOf(context.launch, context.record.workItem);
    describers.at(static_cast<std::size_t>(site.rule))(finding, site, context);
    adviseOnDestination(finding, site, context);
    if (site.inEagerArm && (finding.kind == Kind::OutOfBounds || finding.kind == Kind::DivisionByZero ||
                            finding.kind == Kind::Uninitialized)) {
        finding.message += "; `select` and a vector `?:` evaluate both arms, whichever is chosen";
        finding.help = "choose with `if` or a scalar `?:`, or make the operand safe before the choice";
        finding.origin.reset();
    }
    return finding;
}

bool wasMadeHarmless(const Site& site) {
    switch (site.rule) {
        case Rule::ObjectBounds:
        case Rule::ArrayExtent:
        case Rule::ImageBounds:
        case Rule::MissingWorkItem:
        case Rule::Misaligned:
        case Rule::DivisionByZero:
        case Rule::MissingReturn:
        case Rule::BarrierDivergence:
        case Rule::GroupArguments:
        case Rule::PartialSubGroup:
        case Rule::CopyNotAwaited:
        case Rule::InvalidEvent:
            return true;
        case Rule::Overflow:
            return site.operation == "/" || site.operation == "%";
        default:
            return false;
    }
}

/// Several sites share a place when they come from one macro, or are the lanes of one vector.
void addOrMerge(std::vector<Finding>& findings, Finding finding) {
    const auto same = std::ranges::find_if(findings, [&](const Finding& other) {
        return other.rule == finding.rule && other.severity == finding.severity && other.location == finding.location &&
               other.object == finding.object;
    });
    if (same == findings.end()) {
        findings.push_back(std::move(finding));
    } else {
        same->count += finding.count;
    }
}

/// Work-items that skip a copy lack its event, so what they do with events afterwards is no fault of its own.
void dropConsequencesOfSkippedCopies(std::vector<Finding>& findings) {
    if (std::ranges::count(findings, Rule::BarrierDivergence, &Finding::rule) != 0) {
        std::erase_if(findings, [](const Finding& finding) {
            return finding.rule == Rule::GroupArguments || finding.rule == Rule::InvalidEvent ||
                   finding.rule == Rule::CopyNotAwaited;
        });
    }
}

/// A read that races with the first write finds nothing written, so one missing barrier can give both findings.
void linkUnwrittenReadsToRaces(std::vector<Finding>& findings) {
    for (Finding& read : findings) {
        if (read.kind != Kind::Uninitialized) {
            continue;
        }
        const auto race = std::ranges::find_if(findings, [&](const Finding& other) {
            return other.kind == Kind::Race && !other.notes.empty() && other.object == read.object &&
                   (other.location == read.location) != (other.notes.front().location == read.location);
        });
        if (race != findings.end()) {
            read.notes.push_back(
                {"it races with this access; fix that first, since the read may only have come too early",
                 race->location == read.location ? race->notes.front().location : race->location});
        }
    }
}

void relate(DecodedFaults& faults, const CheckedSource& source) {
    std::vector<Finding*> all;
    std::ranges::transform(faults.findings, std::back_inserter(all), [](Finding& finding) { return &finding; });
    std::ranges::transform(faults.unwrittenCopies, std::back_inserter(all),
                           [](UnwrittenCopy& copy) { return &copy.asError; });
    relateFindings(all, source);
}

}  // namespace

WorkItem globalIdOf(const LaunchSizes& launch, std::uint64_t number) {
    WorkItem id{};
    for (std::size_t axis = 0; axis < id.size(); ++axis) {
        id[axis] = launch.offset[axis] + number % launch.global[axis];
        number /= launch.global[axis];
    }
    return id;
}

const MemoryObject& FaultContext::object(std::uint64_t id) const {
    if (id >= firstImageObject && id - firstImageObject < source.images.size()) {
        return source.images[id - firstImageObject];
    }
    return source.objects.at(id < source.objects.size() ? id : lostObject);
}

std::uint64_t FaultContext::sizeOf(const MemoryObject& object) const {
    return object.parameter < 0 ? object.size : launch.argumentSizes.at(static_cast<std::size_t>(object.parameter));
}

std::optional<ElementType> FaultContext::hostTypeOf(const MemoryObject& object) const {
    const auto parameter = static_cast<std::size_t>(object.parameter);
    return parameter < launch.hostTypes.size() ? launch.hostTypes[parameter] : std::nullopt;
}

DecodedFaults decodeFaults(std::span<const std::uint64_t> log, std::size_t stripes, const CheckedSource& source,
                           const LaunchSizes& launch) {
    DecodedFaults faults;
    const auto contextOf = [&](const FaultRecord& record) {
        return FaultContext{source,
                            launch,
                            record,
                            {log[CLC_LOG_GROUP_SIZE], log[CLC_LOG_GROUP_SIZE + 1], log[CLC_LOG_GROUP_SIZE + 2]}};
    };
    const auto describe = [&](const FaultRecord& record) {
        return describeSite(source.sites[record.slot], contextOf(record));
    };
    std::vector<FaultRecord> ofTaint;
    for (const FaultRecord& record : readFaultLog(log, stripes, slotCount(source))) {
        if (record.slot >= source.sites.size()) {
            faults.findings.push_back(describeRace(contextOf(record)));
        } else if (source.sites[record.slot].taintRole != TaintRole::None) {
            ofTaint.push_back(record);
        } else {
            faults.findings.push_back(describe(record));
            faults.wereMadeHarmless = faults.wereMadeHarmless || wasMadeHarmless(source.sites[record.slot]);
        }
    }
    judgeUnwrittenReads(ofTaint, source, describe, faults);
    for (Finding& finding : std::exchange(faults.findings, {})) {
        addOrMerge(faults.findings, std::move(finding));
    }
    dropConsequencesOfSkippedCopies(faults.findings);
    linkUnwrittenReadsToRaces(faults.findings);
    std::ranges::stable_sort(faults.findings, {}, [](const Finding& finding) {
        return std::tie(finding.location.file, finding.location.line);
    });
    relate(faults, source);
    return faults;
}

}  // namespace clcheck
