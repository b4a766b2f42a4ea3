#include "intercept/capture/capture_snapshot.hpp"

#include <algorithm>
#include <map>

#include "driver/commands/memory_views.hpp"

namespace clcheck::layer {
namespace {

struct PlaceInRoot {
    cl::Buffer root;
    ByteSpan span;
};

PlaceInRoot placeInRoot(const cl::Buffer& buffer) {
    cl_mem parent = parentOf(buffer());
    return {parent == nullptr ? buffer : cl::Buffer(parent, true),
            {buffer.getInfo<CL_MEM_OFFSET>(), buffer.getInfo<CL_MEM_SIZE>()}};
}

/// Fastest dimension first, as OpenCL's regions are.
std::vector<std::size_t> extentOf(const cl::Image& image) {
    const auto region = wholeRegionOf(image());
    const cl_mem_object_type type = image.getInfo<CL_MEM_TYPE>();
    const bool hasThree = type == CL_MEM_OBJECT_IMAGE2D_ARRAY || type == CL_MEM_OBJECT_IMAGE3D;
    const bool hasTwo = type == CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL_MEM_OBJECT_IMAGE2D;
    return {region.begin(), region.begin() + (hasThree ? 3 : 1 + static_cast<int>(hasTwo))};
}

class SnapshotTaker {
public:
    SnapshotTaker(const cl::CommandQueue& queue, const std::vector<Argument>& arguments,
                  std::vector<cl::Event>& waitFor, SnapshotExtent extent)
        : queue_(queue), arguments_(arguments), waitFor_(waitFor), extent_(extent) {}

    Snapshot take(const Range& range) {
        snapshot_ = {queue_.getInfo<CL_QUEUE_CONTEXT>(), queue_.getInfo<CL_QUEUE_DEVICE>(), range};
        for (const Argument& argument : arguments_) {
            snapshot_.arguments.push_back(std::visit([&](const auto& value) { return save(value); }, argument));
        }
        return std::move(snapshot_);
    }

private:
    static SavedArgument save(const ValueArgument& argument) { return argument; }
    static SavedArgument save(const LocalArgument& argument) { return argument; }

    static SavedArgument save(const SamplerArgument& argument) {
        return SavedSampler{argument.sampler.getInfo<CL_SAMPLER_NORMALIZED_COORDS>() != CL_FALSE,
                            argument.sampler.getInfo<CL_SAMPLER_ADDRESSING_MODE>(),
                            argument.sampler.getInfo<CL_SAMPLER_FILTER_MODE>()};
    }

    SavedArgument save(const BufferArgument& argument) {
        if (argument.buffer() == nullptr) {
            return SavedNull{};
        }
        const auto [root, span] = placeInRoot(argument.buffer);
        const ByteSpan used =
            extent_ == SnapshotExtent::Whole ? ByteSpan{0, root.getInfo<CL_MEM_SIZE>()} : usedPartOf(root);
        const auto [memory, isNew] = memoryByRoot_.emplace(root(), snapshot_.memories.size());
        if (isNew) {
            snapshot_.memories.push_back(
                {used.size, copyOf(root, used),
                 argument.writtenMap() == nullptr ? cl::Buffer() : copyOf(argument.writtenMap, used), root()});
        }
        return SavedBuffer{memory->second, {span.begin - used.begin, span.size}};
    }

    SavedArgument save(const ImageArgument& argument) {
        const cl::Image2D image(argument.image(), true);
        const auto extent = extentOf(image);
        const auto region = wholeRegionOf(image());
        const std::size_t size = region[0] * region[1] * region[2] * image.getImageInfo<CL_IMAGE_ELEMENT_SIZE>();
        const cl::Buffer copy(snapshot_.context, CL_MEM_READ_WRITE, size);
        cl::Event copied;
        queue_.enqueueCopyImageToBuffer(image, copy, {0, 0, 0}, region, 0, &waitFor_, &copied);
        waitFor_ = {copied};
        snapshot_.memories.push_back({size, copy, {}, image()});
        return SavedImage{
            snapshot_.memories.size() - 1, image.getImageInfo<CL_IMAGE_FORMAT>(), {extent.rbegin(), extent.rend()}};
    }

    /// A program that carves its buffers from one large pool should not get the pool in every capture.
    [[nodiscard]] ByteSpan usedPartOf(const cl::Buffer& root) const {
        std::size_t begin = SIZE_MAX;
        std::size_t end = 0;
        for (const Argument& argument : arguments_) {
            const auto* other = std::get_if<BufferArgument>(&argument);
            if (other == nullptr || other->buffer() == nullptr) {
                continue;
            }
            if (const PlaceInRoot place = placeInRoot(other->buffer); place.root() == root()) {
                begin = std::min(begin, place.span.begin);
                end = std::max(end, place.span.end());
            }
        }
        return {begin, end - begin};
    }

    cl::Buffer copyOf(const cl::Buffer& buffer, ByteSpan span) {
        cl::Buffer copy(snapshot_.context, CL_MEM_READ_WRITE, span.size);
        cl::Event copied;
        queue_.enqueueCopyBuffer(buffer, copy, span.begin, 0, span.size, &waitFor_, &copied);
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

std::optional<SavedBuffer> Snapshot::partOf(std::size_t argument) const {
    if (const auto* image = std::get_if<SavedImage>(&arguments[argument])) {
        return SavedBuffer{image->memory, {0, memories[image->memory].size}};
    }
    const auto* buffer = std::get_if<SavedBuffer>(&arguments[argument]);
    return buffer == nullptr ? std::nullopt : std::optional(*buffer);
}

Snapshot takeSnapshot(const cl::CommandQueue& queue, const std::vector<Argument>& arguments, const Range& range,
                      std::vector<cl::Event>& waitFor, SnapshotExtent extent) {
    return SnapshotTaker(queue, arguments, waitFor, extent).take(range);
}

}  // namespace clcheck::layer
