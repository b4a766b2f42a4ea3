#include "intercept/capture/capture_snapshot.hpp"

#include <algorithm>
#include <map>

#include "driver/commands/memory_views.hpp"

namespace clcheck::layer {
namespace {

struct PlaceInRoot {
    cl::Buffer root;
    Span span;
};

PlaceInRoot placeInRoot(const cl::Buffer& buffer) {
    cl_mem parent = parentOf(buffer());
    return {parent == nullptr ? buffer : cl::Buffer(parent, true),
            {buffer.getInfo<CL_MEM_OFFSET>(), buffer.getInfo<CL_MEM_OFFSET>() + buffer.getInfo<CL_MEM_SIZE>()}};
}

class SnapshotTaker {
public:
    SnapshotTaker(const cl::CommandQueue& queue, const std::vector<Argument>& arguments,
                  std::vector<cl::Event>& waitFor, SnapshotExtent extent)
        : queue_(queue), arguments_(arguments), waitFor_(waitFor), extent_(extent) {}

    Snapshot take(const Range& range) {
        snapshot_ = {queue_.getInfo<CL_QUEUE_CONTEXT>(), queue_.getInfo<CL_QUEUE_DEVICE>(), range};
        for (const Argument& argument : arguments_) {
            snapshot_.bindings.push_back(std::visit([&](const auto& value) { return save(value); }, argument));
        }
        return std::move(snapshot_);
    }

private:
    static Binding save(const ValueArgument& argument) {
        return HostValue{.element = {.size = argument.bytes.size()}, .contents = {.bytes = argument.bytes}};
    }
    static Binding save(const LocalArgument& argument) { return LocalSpec{argument.size}; }

    static Binding save(const SamplerArgument& argument) { return specOf(argument.sampler); }

    Binding save(const BufferArgument& argument) {
        if (argument.buffer() == nullptr) {
            return NullSpec{};
        }
        const auto [root, span] = placeInRoot(argument.buffer);
        const Span used = extent_ == SnapshotExtent::Whole ? Span{0, root.getInfo<CL_MEM_SIZE>()} : usedPartOf(root);
        const auto [memory, isNew] = memoryByRoot_.emplace(root(), snapshot_.memories.size());
        if (isNew) {
            snapshot_.memories.push_back(
                {used.size(),
                 copyOf(root, used),
                 argument.writtenMap() == nullptr ? cl::Buffer() : copyOf(argument.writtenMap, used),
                 {},
                 {},
                 root()});
        }
        return BufferBinding{memory->second, span.begin - used.begin, span.size()};
    }

    Binding save(const ImageArgument& argument) {
        const cl::Image2D image(argument.image(), true);
        const auto region = wholeRegionOf(image());
        const std::size_t size = region[0] * region[1] * region[2] * image.getImageInfo<CL_IMAGE_ELEMENT_SIZE>();
        const cl::Buffer copy(snapshot_.context, CL_MEM_READ_WRITE, size);
        cl::Event copied;
        queue_.enqueueCopyImageToBuffer(image, copy, {0, 0, 0}, region, 0, &waitFor_, &copied);
        waitFor_ = {copied};
        const cl_image_format format = image.getImageInfo<CL_IMAGE_FORMAT>();
        snapshot_.memories.push_back(
            {size,
             copy,
             {},
             ImageFormat{image.getInfo<CL_MEM_TYPE>(), format.image_channel_order, format.image_channel_data_type},
             shapeOfImage(image.getInfo<CL_MEM_TYPE>(), region),
             image()});
        return BufferBinding{snapshot_.memories.size() - 1, 0, size};
    }

    /// A program that carves its buffers from one large pool should not get the pool in every capture.
    [[nodiscard]] Span usedPartOf(const cl::Buffer& root) const {
        std::size_t begin = SIZE_MAX;
        std::size_t end = 0;
        for (const Argument& argument : arguments_) {
            const auto* other = std::get_if<BufferArgument>(&argument);
            if (other == nullptr || other->buffer() == nullptr) {
                continue;
            }
            if (const PlaceInRoot place = placeInRoot(other->buffer); place.root() == root()) {
                begin = std::min(begin, place.span.begin);
                end = std::max(end, place.span.end);
            }
        }
        return {begin, end};
    }

    cl::Buffer copyOf(const cl::Buffer& buffer, Span span) {
        cl::Buffer copy(snapshot_.context, CL_MEM_READ_WRITE, span.size());
        cl::Event copied;
        queue_.enqueueCopyBuffer(buffer, copy, span.begin, 0, span.size(), &waitFor_, &copied);
        waitFor_ = {copied};
        return copy;
    }

    const cl::CommandQueue& queue_;
    const std::vector<Argument>& arguments_;
    std::vector<cl::Event>& waitFor_;
    SnapshotExtent extent_;
    Snapshot snapshot_;
    std::map<cl_mem, std::size_t> memoryByRoot_;
};

}  // namespace

std::vector<std::size_t> shapeOfImage(cl_mem_object_type type, const Triple& sides) {
    const bool hasThree = type == CL_MEM_OBJECT_IMAGE2D_ARRAY || type == CL_MEM_OBJECT_IMAGE3D;
    const bool hasTwo = type == CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL_MEM_OBJECT_IMAGE2D;
    return {sides.rend() - (hasThree ? 3 : 1 + static_cast<int>(hasTwo)), sides.rend()};
}

SamplerSpec specOf(const cl::Sampler& sampler) {
    return {sampler.getInfo<CL_SAMPLER_NORMALIZED_COORDS>() != CL_FALSE, sampler.getInfo<CL_SAMPLER_ADDRESSING_MODE>(),
            sampler.getInfo<CL_SAMPLER_FILTER_MODE>()};
}

Snapshot takeSnapshot(const cl::CommandQueue& queue, const std::vector<Argument>& arguments, const Range& range,
                      std::vector<cl::Event>& waitFor, SnapshotExtent extent) {
    return SnapshotTaker(queue, arguments, waitFor, extent).take(range);
}

}  // namespace clcheck::layer
