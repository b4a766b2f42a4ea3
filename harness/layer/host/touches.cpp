#include "layer/host/touches.hpp"

#include "host/rules/history.hpp"
#include "host/rules/host_memory_rules.hpp"
#include "layer/launch/deferred_launches.hpp"
#include "layer/launch/host_gates.hpp"
#include "layer/objects/buffer_record.hpp"

namespace clcheck::layer {

bool touch(Call& call, cl_mem handle, const host::Part& part, host::Touch::Way way) {
    auto memory = detailsOf<host::Memory>(handle);
    host::Region region = memory ? part.within(*memory) : host::Region();
    if (region.empty()) {
        return false;
    }
    call.request().touches.push_back({std::move(*memory), way, std::move(region)});
    return true;
}

std::optional<host::Triple> clipToHost(Call& call, const void* pointer, const host::Box& box) {
    const Model model;
    auto overrun = checkExtent(model.blocks(), host::addressOf(pointer), box.end(), call.function(), call.site());
    if (!overrun) {
        return std::nullopt;
    }
    model.checker().report(std::move(overrun->finding));
    const host::Triple sides = box.sidesWithin(overrun->room);
    if (sides[0] == 0) {
        call.refuse(CL_INVALID_VALUE);
    }
    return sides;
}

void useHostMemory(Call& call, const void* pointer, const host::Box& box, bool fillsHost) {
    call.request().transfers.push_back(
        {.host = host::Region(box).shiftedBy(host::addressOf(pointer)), .fillsHost = fillsHost});
}

void checkReadBack(Call& call, cl_mem handle) {
    const auto record = buffers().find(handle);
    // Until the launches before it have run, what they write is not known.
    if (!record || record->isImage || !call.command() || hasDeferredLaunches() || hasClosedGates() ||
        insideCallback() || mayDriverBeStalled() || Model()->unwrittenReadSites.contains(call.site().placeholder)) {
        return;
    }
    const host::Touch& read = call.request().touches.front();
    const host::Span hull = read.region.hull();
    host::Region gaps;
    for (const ByteSpan& gap : record->written->gapsIn({record->span.begin + hull.begin, hull.size()})) {
        gaps.append({gap.begin - record->span.begin, gap.end() - record->span.begin});
    }
    if (const host::Region unwritten = gaps.sharedWith(read.region); !unwritten.empty()) {
        const Model model;
        model->unwrittenReadSites.insert(call.site().placeholder);
        model.checker().report(readBackUnwritten(*call.command(), read.memory, unwritten));
    }
}

}  // namespace clcheck::layer
