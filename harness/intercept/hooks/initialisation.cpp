#include "intercept/hooks/initialisation.hpp"

#include "intercept/callbacks/queue_blockers.hpp"
#include "intercept/launch/deferred_launches.hpp"
#include "intercept/layer/settings.hpp"
#include "intercept/objects/own_objects.hpp"
#include "intercept/rules/history.hpp"

namespace clcheck::layer {
namespace {

using Way = host::Touch::Way;
using Change = std::function<void(QueuePlace*)>;

/// In the units of the object's map.
std::vector<Span> spansOf(const Region& region, const BufferRecord& record) {
    const std::size_t unit = std::max<std::size_t>(record.pixelBytes, 1);
    std::vector<Span> spans;
    spans.reserve(region.spanCount());
    for (const Span& span : region.spans()) {
        spans.push_back({record.span.begin + span.begin / unit, record.span.begin + span.end / unit});
    }
    return spans;
}

/// Both sides have the same bytes in the same order, but their rows may join up differently.
std::vector<CopiedSpan> paired(const std::vector<Span>& from, std::vector<Span> to) {
    std::vector<CopiedSpan> pairs;
    auto target = to.begin();
    for (Span source : from) {
        while (source.size() != 0 && target != to.end()) {
            const std::size_t size = std::min(source.size(), target->size());
            pairs.push_back({{source.begin, source.begin + size}, target->begin});
            source.begin += size;
            target->begin += size;
            target += target->size() == 0 ? 1 : 0;
        }
    }
    return pairs;
}

/// When a map cannot be kept right, a stale one would give false errors.
void applyChange(const BufferRecord& record, const Change& change, QueuePlace* place) {
    const std::shared_lock inUse(ownObjects().users);
    try {
        change(place);
    } catch (const cl::Error&) {
        record.written->stopTracking();
        throw;
    }
}

void changeWritten(Call& call, const std::shared_ptr<BufferRecord>& record, const Change& change,
                   bool isBehindOwnCommand = false) {
    if (!isBehindOwnCommand && !hasDeferredLaunches() && !call.isHeldUp()) {
        call.afterDriver([=](cl_int status) {
            if (status == CL_SUCCESS) {
                applyChange(*record, change, nullptr);
            }
        });
    } else if (auto waitFor = call.waitList()) {
        QueuePlace place{call.queue(), std::move(*waitFor)};
        applyChange(*record, change, &place);
        if (place.isUsed) {
            call.followOwnCommand(place.waitFor.front());
            // Until then, later changes must take their places too.
            deferLaunch(place.queue, place.waitFor.front(), place.waitFor.front(), [] {});
        }
        // With Quirk::BlockingWriteReturnsEarly the call would return before the change.
        if (place.isUsed && call.request().isBlocking && !call.isHeldUp()) {
            call.afterDriver([changed = place.waitFor.front()](cl_int status) {
                if (status == CL_SUCCESS) {
                    changed.wait();
                }
            });
        }
    }
}

void followWrite(Call& call, const host::Touch& target, const host::Touch* source) {
    const auto record = attachmentOf<BufferRecord>(target.handle);
    if (!record) {
        return;
    }
    const auto from = source == nullptr ? nullptr : attachmentOf<BufferRecord>(source->handle);
    const std::vector<Span> spans = spansOf(target.region, *record);
    WrittenBytes* written = record->written.get();
    const auto device = [&call] { return call.queue().getInfo<CL_QUEUE_DEVICE>()(); };
    if (target.way == Way::Discard) {
        changeWritten(call, record, [=](QueuePlace* place) { written->markUnwritten(spans.front(), device(), place); });
    } else if (from && from->pixelBytes == record->pixelBytes) {
        changeWritten(call, record, [=, pairs = paired(spansOf(source->region, *from), spans)](QueuePlace* place) {
            written->copyFrom(*from->written, pairs, device(), place);
        });
    } else if (call.request().isMapping ||
               (from && !from->written->isKnownToBeWritten(spansOf(source->region, *from)))) {
        changeWritten(call, record, [=](QueuePlace* place) { written->assumeWritten(spans, place); });
    } else {
        changeWritten(call, record, [=](QueuePlace* place) { written->markWritten(spans, place); });
    }
}

}  // namespace

void trackInitialisation(const void* handle, const host::Memory& memory, cl_context context) {
    // Programs write their own memory without telling OpenCL.
    if (settings().session.checks.has(Kind::Uninitialized) && (memory.flags & CL_MEM_USE_HOST_PTR) == 0) {
        const std::size_t pixelBytes = memory.image ? memory.image->pixels.unit : 0;
        const std::size_t size = memory.span.size() / std::max<std::size_t>(pixelBytes, 1);
        attach<BufferRecord>(handle, BufferRecord{std::make_shared<WrittenBytes>(
                                                      context, size, (memory.flags & CL_MEM_COPY_HOST_PTR) != 0),
                                                  {0, size},
                                                  pixelBytes});
    }
}

void stopTrackingInitialisation(const void* handle) {
    if (const auto record = attachmentOf<BufferRecord>(handle)) {
        const std::shared_lock inUse(ownObjects().users);
        record->written->stopTracking();
    }
}

void followWrites(Call& call) {
    const host::Request& request = call.request();
    collectFinishedLaunches();
    const host::Touch* source = nullptr;
    for (const host::Touch& touch : request.touches) {
        if (touch.way == Way::Read) {
            source = touch.isHostSide ? source : &touch;
        } else if (!touch.isHostSide && !request.isUnmap) {
            followWrite(call, touch, source);
        }
    }
}

void followWholeWrites(Call& call, const std::vector<const void*>& handles, bool isBehindOwnCommand) {
    for (const void* handle : handles) {
        if (const auto record = attachmentOf<BufferRecord>(handle)) {
            changeWritten(
                call, record,
                [whole = record.get()](QueuePlace* place) { whole->written->assumeWritten({whole->span}, place); },
                isBehindOwnCommand);
        }
    }
}

void checkReadBack(Call& call, cl_mem handle) {
    const auto record = attachmentOf<BufferRecord>(handle);
    // Until the launches before it have run, what they write is not known.
    if (!record || record->pixelBytes != 0 || !call.command() || hasDeferredLaunches() || hasBlockers() ||
        insideCallback() || mayDriverBeStalled() || Model()->unwrittenReadSites.contains(call.site().placeholder)) {
        return;
    }
    const host::Touch& read = call.request().touches.front();
    const Span hull = read.region.hull();
    Region gaps;
    for (const Span& gap : record->written->gapsIn({record->span.begin + hull.begin, record->span.begin + hull.end})) {
        gaps.add({gap.begin - record->span.begin, gap.end - record->span.begin});
    }
    if (const Region unwritten = gaps.sharedWith(read.region); !unwritten.empty()) {
        const Model model;
        model->unwrittenReadSites.insert(call.site().placeholder);
        model.checker().report(readBackUnwritten(*call.command(), read.memory, unwritten));
    }
}

}  // namespace clcheck::layer
