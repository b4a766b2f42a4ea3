#include "intercept/model/memory.hpp"

#include <algorithm>
#include <atomic>

namespace clcheck::host {
namespace {

/// Reads stay apart from writes, and a few parts from each other, since those need no order among themselves.
void forget(const Access& access, std::vector<ForgottenAccesses>& forgotten) {
    constexpr std::size_t mostGroups = 16;
    const Span hull = access.region.hull();
    std::erase_if(forgotten, [](const ForgottenAccesses& old) { return old.commands.isComplete(); });
    const auto same = std::ranges::find_if(forgotten, [&](const ForgottenAccesses& old) {
        const bool isSamePart = old.hull.begin == hull.begin && old.hull.end == hull.end;
        return old.isWrite == access.isWrite && (isSamePart || forgotten.size() >= mostGroups);
    });
    ForgottenAccesses& group =
        same != forgotten.end() ? *same : forgotten.emplace_back(ForgottenAccesses{hull, access.isWrite});
    group.hull = {std::min(hull.begin, group.hull.begin), std::max(hull.end, group.hull.end)};
    group.commands.add(access.command->tick);
}

std::size_t channelsOf(cl_channel_order order) {
    switch (order) {
        case CL_R:
        case CL_A:
        case CL_DEPTH:
        case CL_INTENSITY:
        case CL_LUMINANCE:
            return 1;
        case CL_RG:
        case CL_RA:
            return 2;
        case CL_RGBA:
        case CL_BGRA:
        case CL_ARGB:
        case CL_ABGR:
        case CL_sRGBA:
        case CL_sBGRA:
            return 4;
        default:
            return 0;
    }
}

}  // namespace

std::size_t pixelBytesOf(const cl_image_format& format) {
    const std::size_t channels = channelsOf(format.image_channel_order);
    const bool isPacked = format.image_channel_order == CL_RGB || format.image_channel_order == CL_RGBx;
    switch (format.image_channel_data_type) {
        case CL_SNORM_INT8:
        case CL_UNORM_INT8:
        case CL_SIGNED_INT8:
        case CL_UNSIGNED_INT8:
            return channels;
        case CL_SNORM_INT16:
        case CL_UNORM_INT16:
        case CL_SIGNED_INT16:
        case CL_UNSIGNED_INT16:
        case CL_HALF_FLOAT:
            return 2 * channels;
        case CL_SIGNED_INT32:
        case CL_UNSIGNED_INT32:
        case CL_FLOAT:
            return 4 * channels;
        case CL_UNORM_SHORT_565:
        case CL_UNORM_SHORT_555:
            return isPacked ? 2 : 0;
        case CL_UNORM_INT_101010:
            return isPacked ? 4 : 0;
        case CL_UNORM_INT_101010_2:
            return format.image_channel_order == CL_RGBA ? 4 : 0;
        default:
            return 0;
    }
}

bool isValidFormat(const cl_image_format& format) {
    switch (format.image_channel_order) {
        case CL_sRGB:
        case CL_sRGBx:
            return format.image_channel_data_type == CL_UNORM_INT8;
        case CL_Rx:
        case CL_RGx:
            return pixelBytesOf({CL_R, format.image_channel_data_type}) != 0;
        default:
            return pixelBytesOf(format) != 0;
    }
}

std::optional<ImageShape> shapeOf(const cl_image_format& format, const cl_image_desc& description) {
    ImageShape shape{.type = description.image_type, .format = format, .pixels = {.unit = pixelBytesOf(format)}};
    const std::size_t width = description.image_width;
    switch (description.image_type) {
        case CL_MEM_OBJECT_IMAGE1D:
        case CL_MEM_OBJECT_IMAGE1D_BUFFER:
            shape.pixels.sides = {width, 1, 1};
            return shape;
        case CL_MEM_OBJECT_IMAGE1D_ARRAY:
            shape.pixels.sides = {width, description.image_array_size, 1};
            return shape;
        case CL_MEM_OBJECT_IMAGE2D:
            shape.pixels.sides = {width, description.image_height, 1};
            return shape;
        case CL_MEM_OBJECT_IMAGE2D_ARRAY:
            shape.pixels.sides = {width, description.image_height, description.image_array_size};
            return shape;
        case CL_MEM_OBJECT_IMAGE3D:
            shape.pixels.sides = {width, description.image_height, description.image_depth};
            return shape;
        default:
            return std::nullopt;
    }
}

void ImageShape::appendPixels(Span numbers, Region& region) const {
    const auto [width, height, depth] = pixels.sides;
    for (std::size_t first = numbers.begin, count = 0; first < numbers.end; first += count) {
        count = std::min(numbers.end - first, width - first % width);
        const Box row = part({first % width, first / width % height, first / width / height}, {count, 1, 1});
        region.add({row.begin(), row.end()});
    }
}

bool ImageShape::holds(const Triple& origin, const Triple& sides) const {
    for (std::size_t axis = 0; axis < sides.size(); ++axis) {
        if (sides[axis] == 0 || saturatingSum(origin[axis], sides[axis]) > pixels.sides[axis]) {
            return false;
        }
    }
    return true;
}

std::uint64_t newVersion() {
    static std::atomic<std::uint64_t> last = 0;
    return ++last;
}

void Storage::addAccess(const AccessPointer& access) {
    constexpr std::size_t mostOutstanding = 256;
    std::erase_if(outstanding, [](const AccessPointer& old) { return old->command->tick.isComplete(); });
    if (outstanding.size() == mostOutstanding) {
        forget(*outstanding.front(), forgotten);
        outstanding.erase(outstanding.begin());
    }
    outstanding.push_back(access);
}

void Storage::settle(const AccessPointer& access) {
    if (access->state == Access::State::Unknown) {
        std::erase(outstanding, access);
    }
    if (access->state != Access::State::Exact) {
        return;
    }
    // Whatever is not ordered with the old access is not ordered with this one either.
    std::erase_if(outstanding, [&](const AccessPointer& old) {
        return old->command != access->command && old->state == Access::State::Exact &&
               (access->isWrite || !old->isWrite) && access->mayBeAtomic == old->mayBeAtomic &&
               access->isHostSide == old->isHostSide && access->command->clock.follows(old->command->tick) &&
               access->region.contains(old->region);
    });
}

void Storage::remember(const Change& change) {
    constexpr std::size_t longestHistory = 4;
    version = newVersion();
    Change merged = change;
    const auto same = std::ranges::find_if(history, [&](const Change& old) {
        return old.command->site == change.command->site && old.effect == change.effect &&
               old.command->kernel == change.command->kernel;
    });
    if (same != history.end()) {
        merged.hull = {std::min(same->hull.begin, change.hull.begin), std::max(same->hull.end, change.hull.end)};
        merged.byteCount = same->hull.overlaps(change.hull) ? std::max(same->byteCount, change.byteCount)
                                                            : same->byteCount + change.byteCount;
        history.erase(same);
    } else if (history.size() == longestHistory) {
        history.erase(history.begin());
    }
    history.push_back(std::move(merged));
}

Memory Memory::create(CallSite site, cl_mem_flags flags, std::size_t size, const std::optional<ImageShape>& image) {
    return {.storage = std::make_shared<Storage>(Storage{
                .created = site, .size = size, .image = image, .isBlank = image && (flags & hostPointerFlags) == 0}),
            .span = {0, size},
            .flags = flags,
            .image = image,
            .created = site};
}

Memory Memory::view(CallSite site, cl_mem_flags ownFlags, Span part, const std::optional<ImageShape>& shape) const {
    for (const cl_mem_flags group : {kernelAccessFlags, hostAccessFlags}) {
        ownFlags |= (ownFlags & group) == 0 ? flags & group : 0;
    }
    return {.storage = storage,
            .span = {span.begin + part.begin, span.begin + part.end},
            .flags = ownFlags,
            .image = shape,
            .created = site,
            .isSubBuffer = !shape};
}

}  // namespace clcheck::host
