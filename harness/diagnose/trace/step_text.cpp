#include "diagnose/trace/step_text.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/data/array_values.hpp"
#include "core/data/grid.hpp"

namespace clcheck::trace {
namespace {

std::string placeText(Step step) {
    const Record& record = step.records().front();
    const auto& buffers = step.history->launch.buffers;
    if (const auto view = buffers.find(record.object); view != buffers.end()) {
        const auto& [name, offset, elementSize, shape, isInput, buffer] = view->second;
        const auto element = static_cast<std::int64_t>(offset + record.offset) / static_cast<std::int64_t>(elementSize);
        return name + (element < 0 ? fmt::format("[{}]", element) : subscriptsOf(element, shape));
    }
    if (record.object <= lostObject || record.object >= step.source().objects.size()) {
        return {};
    }
    const MemoryObject& object = step.source().objects[record.object];
    const auto size = static_cast<std::int64_t>(std::max<std::size_t>(object.element.size, 1));
    return object.isArray ? fmt::format("{}[{}]", object.name, static_cast<std::int64_t>(record.offset) / size)
                          : object.name;
}

std::string valueOf(Step step) {
    const Probe& probe = step.probe();
    if (probe.isPointer) {
        const std::string place = placeText(step);
        return !place.empty() ? "&" + place : step.records().front().object == nullObject ? "NULL" : "an address";
    }
    if (!probe.type) {
        return probe.isAtomic ? "" : "{...}";
    }
    if (probe.isTruth) {
        return step.number(0) != 0 ? "true" : "false";
    }
    std::vector<std::string> lanes;
    for (const Record& record : step.records()) {
        lanes.push_back(numberText(&record.bits, probe.type->scalar));
    }
    return lanes.size() == 1 ? lanes.front() : fmt::format("({})", fmt::join(lanes, ", "));
}

/// The values first, and then what the addresses of its loads are made of.
void addOperands(Step step, std::vector<TraceOperand>& operands) {
    std::vector<Step> loads;
    for (const Link& link : step.links()) {
        if (step.probe().kind == ProbeKind::Load && !link.isAddress) {
            continue;
        }
        if (link.event == noEvent) {
            operands.push_back({step.source().probes[link.probe].text, "0 (out of bounds)"});
            continue;
        }
        const Step source = step.at(link.event);
        const bool isAssignment = link.probe != noProbe && source.probe().kind == ProbeKind::Store;
        const TraceOperand operand{link.probe == noProbe ? source.probe().target
                                   : isAssignment        ? source.probe().target + " afterwards"
                                                         : step.source().probes[link.probe].text,
                                   valueOf(source)};
        const bool isKernelPointer = source.probe().isPointer && isMereName(source) && source.links().empty();
        const bool isListed = std::ranges::any_of(operands, [&](const TraceOperand& known) {
            return known.expression == operand.expression && known.value == operand.value;
        });
        if (!isKernelPointer && !isListed) {
            operands.push_back(operand);
        }
        if (source.probe().kind == ProbeKind::Load) {
            loads.push_back(source);
        }
    }
    for (const Step load : loads) {
        addOperands(load, operands);
    }
}

}  // namespace

std::string numberText(const void* bits, Scalar scalar) {
    std::string text = ArrayValues(bits, scalar).text(0);
    std::erase(text, ',');
    return text;
}

std::string elementOf(Step step) {
    return step.probe().isPointer ? "" : placeText(step);
}

TraceStep describe(Step step) {
    const TracedLaunch& launch = step.history->launch;
    const Probe& probe = step.probe();
    TraceStep described{.launch = launch.number,
                        .kernel = launch.kernel,
                        .workItem = launch.workItemOf(step.history->start.worker),
                        .location = step.site().location,
                        .expression = probe.kind == ProbeKind::Return ? "return " + probe.text : probe.text,
                        .value = valueOf(step)};
    if (step.event().argument != noProbe) {
        described.expression += " = " + step.site().text;
        described.remark = "an argument";
    }
    addOperands(step, described.operands);
    const std::string element = elementOf(step);
    if (probe.kind == ProbeKind::Store && !element.empty() && element != probe.target) {
        described.remark = fmt::format("{} {}{}", probe.isAtomic ? "an atomic update of" : "into",
                                       step.space() == AddressSpace::Local ? "local " : "", element);
    }
    return described;
}

std::string workerText(const TracedLaunch& launch, std::uint32_t worker) {
    return fmt::format("work-item ({}) of launch {} (`{}`)", fmt::join(launch.workItemOf(worker), ", "), launch.number,
                       launch.kernel);
}

bool isMereName(Step step) {
    const auto links = step.links();
    return step.probe().kind == ProbeKind::Parameter &&
           (step.event().argument == noProbe || (links.size() == 1 && links[0].probe == noProbe &&
                                                 step.at(links[0].event).probe().target == step.site().text));
}

}  // namespace clcheck::trace
