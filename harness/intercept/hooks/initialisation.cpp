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
Region inMap(const Region& region, const BufferRecord& record) {
    return region.inUnitsOf(std::max<std::size_t>(record.pixelBytes, 1)).shiftedBy(record.span.begin);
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
    const Region region = inMap(target.region, *record);
    WrittenBytes* written = record->written.get();
    const auto device = [&call] { return call.queue().getInfo<CL_QUEUE_DEVICE>()(); };
    if (target.way == Way::Discard) {
        changeWritten(call, record, [=](QueuePlace* place) { written->markUnwritten(region, device(), place); });
    } else if (from && from->pixelBytes == record->pixelBytes) {
        changeWritten(call, record, [=, copied = inMap(source->region, *from)](QueuePlace* place) {
            written->copyFrom(*from->written, copied, region, device(), place);
        });
    } else if (call.request().isMapping || (from && (from->written->restsOnAssumption() ||
                                                     !from->written->countsAsWritten(inMap(source->region, *from))))) {
        changeWritten(call, record, [=](QueuePlace* place) { written->assumeWritten(region, place); });
    } else {
        changeWritten(call, record, [=](QueuePlace* place) { written->markWritten(region, place); });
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
    if (const Model model; const auto* memory = model.objects().detailsOf<host::Memory>(handle)) {
        memory->storage->mayChangeUnseen = true;
    }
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
                [whole = record.get()](QueuePlace* place) {
                    whole->written->assumeWritten(Region(whole->span), place);
                },
                isBehindOwnCommand);
        }
    }
}

void followProvenWrite(Call& call, const std::shared_ptr<BufferRecord>& record, const Region& written) {
    changeWritten(call, record,
                  [bytes = record->written.get(), device = call.queue().getInfo<CL_QUEUE_DEVICE>()(),
                   region = written.shiftedBy(record->span.begin)](QueuePlace* place) {
                      bytes->markProven(region, device, place);
                  });
}

void checkReadBack(Call& call, cl_mem handle) {
    const auto record = attachmentOf<BufferRecord>(handle);
    // Until the launches before it have run, what they write is not known.
    if (!record || record->pixelBytes != 0 || !call.command() || hasDeferredLaunches() || call.isHeldUp() ||
        hasBlocker(Blocker::WaitingCommand) || Model()->unwrittenReadSites.contains(call.site().placeholder)) {
        return;
    }
    // Reading a map takes one of the driver's threads.
    if (record->written->hasMap() && (hasBlocker(Blocker::Callback) || insideCallback() || mayDriverBeStalled())) {
        return;
    }
    const host::Touch& read = call.request().touches.front();
    if (const Gaps gaps = record->written->gapsIn(inMap(read.region, *record)); gaps.byteCount != 0) {
        const Span hull{gaps.hull.begin - record->span.begin, gaps.hull.end - record->span.begin};
        const Model model;
        model->unwrittenReadSites.insert(call.site().placeholder);
        model.checker().report(readBackUnwritten(*call.command(), read.memory, hull, gaps.byteCount));
    }
}

}  // namespace clcheck::layer
