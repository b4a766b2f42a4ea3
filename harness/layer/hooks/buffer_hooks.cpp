// Follows every way in which the host initialises a buffer or an image.

#include <span>

#include "device/launch.hpp"
#include "layer/hooks/hooks.hpp"
#include "layer/launch/deferred_launches.hpp"
#include "layer/launch/host_gates.hpp"
#include "layer/objects/buffer_record.hpp"
#include "layer/objects/own_objects.hpp"
#include "layer/settings.hpp"

namespace clcheck::layer {
namespace {

void trackBuffer(cl_mem buffer, cl_context context, cl_mem_flags flags, std::size_t size, bool isImage = false) {
    // Programs write their own memory without telling OpenCL.
    if (settings().session.checks.has(Kind::Uninitialized) && (flags & CL_MEM_USE_HOST_PTR) == 0) {
        auto written = std::make_shared<WrittenBytes>(context, size, (flags & CL_MEM_COPY_HOST_PTR) != 0);
        buffers().add(buffer,
                      std::make_shared<BufferRecord>(BufferRecord{std::move(written), {0, size}, nullptr, isImage}));
    }
}

void trackSubBuffer(cl_mem buffer, cl_mem parent, const cl_buffer_region& region) {
    if (const auto whole = buffers().find(parent)) {
        buffers().retain(parent);
        buffers().add(
            buffer, std::make_shared<BufferRecord>(BufferRecord{whole->written, {region.origin, region.size}, parent}));
    }
}

void stopTracking(cl_mem buffer) {
    if (const auto record = buffers().find(buffer)) {
        record->written->stopTracking();
    }
}

std::array<std::size_t, 3> extentOfImage(cl_mem image) {
    return ImageArgument{cl::Memory(image, true)}.extent();
}

void trackImage(cl_mem image, cl_context context, cl_mem_flags flags, const cl_image_desc* description = nullptr) {
    // An image that is made from another object is a second way to write that.
    if (description != nullptr && (description->buffer != nullptr || description->num_mip_levels > 1)) {
        stopTracking(description->buffer);
    } else {
        const auto [width, height, depth] = extentOfImage(image);
        trackBuffer(image, context, flags, width * height * depth, true);
    }
}

/// When the map cannot be kept right, a stale one would give false errors.
template <typename Change>
void changeWritten(const BufferRecord& record, const Change& change) {
    const std::shared_lock inUse(ownObjects().users);
    try {
        change(*record.written);
        // A launch that is enqueued already may be waiting for this very write.
        if (hasDeferredLaunches() && !insideCallback()) {
            record.written->settle();
        }
    } catch (const cl::Error&) {
        record.written->stopTracking();
        throw;
    }
}

void markWritten(cl_mem buffer, std::vector<ByteSpan> spans) {
    if (const auto record = buffers().find(buffer)) {
        for (ByteSpan& span : spans) {
            span.begin += record->span.begin;
        }
        changeWritten(*record, [&](WrittenBytes& written) { written.markWritten(spans); });
    }
}

void markCopied(cl_command_queue queue, cl_mem source, cl_mem target, const std::vector<ByteSpan>& from,
                const std::vector<ByteSpan>& to) {
    const auto sourceRecord = buffers().find(source);
    const auto targetRecord = buffers().find(target);
    collectFinishedLaunches();
    // Behind a gate, what the source will hold when the copy runs is not known yet.
    if (!sourceRecord || !targetRecord || hasClosedGates() || hasDeferredLaunches()) {
        markWritten(target, to);
        return;
    }
    std::vector<CopiedSpan> spans;
    for (std::size_t row = 0; row < from.size(); ++row) {
        spans.push_back(
            {{sourceRecord->span.begin + from[row].begin, from[row].size}, targetRecord->span.begin + to[row].begin});
    }
    const auto device = cl::CommandQueue(queue, true).getInfo<CL_QUEUE_DEVICE>();
    changeWritten(*targetRecord,
                  [&](WrittenBytes& written) { written.copyFrom(*sourceRecord->written, spans, device()); });
}

std::vector<ByteSpan> rowsOf(const size_t* origin, const size_t* region, size_t rowPitch, size_t slicePitch) {
    rowPitch = rowPitch != 0 ? rowPitch : region[0];
    slicePitch = slicePitch != 0 ? slicePitch : region[1] * rowPitch;
    std::vector<ByteSpan> rows;
    for (std::size_t z = origin[2]; z < origin[2] + region[2]; ++z) {
        for (std::size_t y = origin[1]; y < origin[1] + region[1]; ++y) {
            rows.push_back({z * slicePitch + y * rowPitch + origin[0], region[0]});
        }
    }
    return rows;
}

std::vector<ByteSpan> pixelsOf(cl_mem image, const size_t* origin, const size_t* region) {
    const auto [width, height, depth] = extentOfImage(image);
    return rowsOf(origin, region, width, width * height);
}

void markPixels(cl_mem image, const size_t* origin, const size_t* region) {
    if (buffers().find(image)) {
        markWritten(image, pixelsOf(image, origin, region));
    }
}

void hookImages(Dispatch& table) {
    after<&Dispatch::clCreateImage>(
        table, [](cl_mem image, cl_context context, cl_mem_flags flags, auto, const cl_image_desc* description,
                  auto...) { trackImage(image, context, flags, description); });
    after<&Dispatch::clCreateImageWithProperties>(
        table, [](cl_mem image, cl_context context, const cl_mem_properties* properties, cl_mem_flags flags, auto,
                  const cl_image_desc* description, auto...) {
            const bool isImported = properties != nullptr && *properties != 0;
            trackImage(image, context, isImported ? CL_MEM_USE_HOST_PTR : flags, description);
        });
    const auto trackOldImage = [](cl_mem image, cl_context context, cl_mem_flags flags, auto...) {
        trackImage(image, context, flags);
    };
    after<&Dispatch::clCreateImage2D>(table, trackOldImage);
    after<&Dispatch::clCreateImage3D>(table, trackOldImage);
    after<&Dispatch::clEnqueueWriteImage>(
        table, [](auto, cl_mem image, cl_bool, const size_t* origin, const size_t* region, auto...) {
            markPixels(image, origin, region);
        });
    after<&Dispatch::clEnqueueFillImage>(
        table, [](auto, cl_mem image, const void*, const size_t* origin, const size_t* region, auto...) {
            markPixels(image, origin, region);
        });
    after<&Dispatch::clEnqueueCopyBufferToImage>(
        table, [](auto, cl_mem, cl_mem image, size_t, const size_t* origin, const size_t* region, auto...) {
            markPixels(image, origin, region);
        });
    after<&Dispatch::clEnqueueMapImage>(table, [](void*, auto, cl_mem image, cl_bool, cl_map_flags flags,
                                                  const size_t* origin, const size_t* region, auto...) {
        if (flags != CL_MAP_READ) {
            markPixels(image, origin, region);
        }
    });
    after<&Dispatch::clEnqueueCopyImage>(
        table, [](cl_command_queue queue, cl_mem source, cl_mem target, const size_t* from, const size_t* to,
                  const size_t* region, auto...) {
            markCopied(queue, source, target, pixelsOf(source, from, region), pixelsOf(target, to, region));
        });
}

void hookBufferLifetimes(Dispatch& table) {
    after<&Dispatch::clCreateBuffer>(table, [](cl_mem buffer, cl_context context, cl_mem_flags flags, size_t size,
                                               auto...) { trackBuffer(buffer, context, flags, size); });
    after<&Dispatch::clCreateBufferWithProperties>(
        table, [](cl_mem buffer, cl_context context, const cl_mem_properties* properties, cl_mem_flags flags,
                  size_t size, auto...) {
            // Properties import memory from elsewhere.
            if (properties == nullptr || *properties == 0) {
                trackBuffer(buffer, context, flags, size);
            }
        });
    after<&Dispatch::clCreateSubBuffer>(table, [](cl_mem buffer, cl_mem parent, auto, auto, const void* region, auto) {
        trackSubBuffer(buffer, parent, *static_cast<const cl_buffer_region*>(region));
    });
    after<&Dispatch::clRetainMemObject>(table, [](cl_mem buffer) { buffers().retain(buffer); });
    before<&Dispatch::clReleaseMemObject>(table, [](cl_mem buffer) {
        if (const auto record = buffers().release(buffer)) {
            buffers().release(record->parent);
        }
    });
}

void hookBufferWrites(Dispatch& table) {
    after<&Dispatch::clEnqueueWriteBuffer>(table,
                                           [](auto, cl_mem buffer, cl_bool, size_t offset, size_t size, auto...) {
                                               markWritten(buffer, {{offset, size}});
                                           });
    after<&Dispatch::clEnqueueWriteBufferRect>(
        table,
        [](auto, cl_mem buffer, cl_bool, const size_t* origin, const size_t*, const size_t* region, size_t rowPitch,
           size_t slicePitch, auto...) { markWritten(buffer, rowsOf(origin, region, rowPitch, slicePitch)); });
    after<&Dispatch::clEnqueueFillBuffer>(
        table, [](auto, cl_mem buffer, const void*, size_t, size_t offset, size_t size, auto...) {
            markWritten(buffer, {{offset, size}});
        });
    after<&Dispatch::clEnqueueMapBuffer>(
        table, [](void*, auto, cl_mem buffer, cl_bool, cl_map_flags flags, size_t offset, size_t size, auto...) {
            if (flags != CL_MAP_READ) {
                markWritten(buffer, {{offset, size}});
            }
        });
    after<&Dispatch::clEnqueueCopyImageToBuffer>(
        table, [](auto, cl_mem image, cl_mem buffer, const size_t*, const size_t* region, size_t offset, auto...) {
            const std::size_t pixelSize = cl::Image2D(image, true).getImageInfo<CL_IMAGE_ELEMENT_SIZE>();
            markWritten(buffer, {{offset, region[0] * region[1] * region[2] * pixelSize}});
        });
    after<&Dispatch::clEnqueueNativeKernel>(table,
                                            [](auto, auto, void*, size_t, cl_uint count, const cl_mem* list, auto...) {
                                                for (cl_mem buffer : std::span(list, count)) {
                                                    markWhollyWritten(buffer);
                                                }
                                            });
}

void hookBufferCopies(Dispatch& table) {
    after<&Dispatch::clEnqueueCopyBuffer>(
        table, [](cl_command_queue queue, cl_mem source, cl_mem target, size_t from, size_t to, size_t size, auto...) {
            markCopied(queue, source, target, {{from, size}}, {{to, size}});
        });
    after<&Dispatch::clEnqueueCopyBufferRect>(
        table, [](cl_command_queue queue, cl_mem source, cl_mem target, const size_t* from, const size_t* to,
                  const size_t* region, size_t fromRow, size_t fromSlice, size_t toRow, size_t toSlice, auto...) {
            markCopied(queue, source, target, rowsOf(from, region, fromRow, fromSlice),
                       rowsOf(to, region, toRow, toSlice));
        });
}

}  // namespace

void markWhollyWritten(cl_mem buffer) {
    if (const auto record = buffers().find(buffer)) {
        markWritten(buffer, {{0, record->span.size}});
    }
}

void hookBuffers(Dispatch& table) {
    hookBufferLifetimes(table);
    hookBufferWrites(table);
    hookBufferCopies(table);
    hookImages(table);
}

}  // namespace clcheck::layer
