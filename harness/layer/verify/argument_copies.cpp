#include "layer/verify/argument_copies.hpp"

#include <algorithm>

#include "device/memory_views.hpp"

namespace clcheck::layer {
namespace {

constexpr std::array<std::size_t, 3> imageOrigin{};

/// The bindings have no class for an image of any type.
cl::Image2D asImage(cl_mem memory) {
    return cl::Image2D(memory, true);
}

cl::Buffer asBuffer(cl_mem memory) {
    return cl::Buffer(memory, true);
}

bool isImage(cl_mem memory) {
    return asBuffer(memory).getInfo<CL_MEM_TYPE>() != CL_MEM_OBJECT_BUFFER;
}

/// An image that is made from a buffer counts as reaching all of it.
ByteSpan spanInRoot(cl_mem memory) {
    if (!isImage(memory)) {
        return {asBuffer(memory).getInfo<CL_MEM_OFFSET>(), asBuffer(memory).getInfo<CL_MEM_SIZE>()};
    }
    if (cl_mem parent = parentOf(memory)) {
        return spanInRoot(parent);
    }
    const auto [width, height, depth] = wholeRegionOf(memory);
    return {0, width * height * depth * asImage(memory).getImageInfo<CL_IMAGE_ELEMENT_SIZE>()};
}

/// Of the same type, size and format. With a `parent`, it is a view of that.
cl::Memory imageLike(cl_mem original, cl_mem parent) {
    const cl::Image2D image = asImage(original);
    const cl_image_format format = image.getImageInfo<CL_IMAGE_FORMAT>();
    cl_image_desc description{};
    description.image_type = image.getInfo<CL_MEM_TYPE>();
    description.image_width = image.getImageInfo<CL_IMAGE_WIDTH>();
    description.image_height = image.getImageInfo<CL_IMAGE_HEIGHT>();
    description.image_depth = image.getImageInfo<CL_IMAGE_DEPTH>();
    description.image_array_size = image.getImageInfo<CL_IMAGE_ARRAY_SIZE>();
    if (parent != nullptr && !isImage(parent) && description.image_type == CL_MEM_OBJECT_IMAGE2D) {
        description.image_row_pitch = image.getImageInfo<CL_IMAGE_ROW_PITCH>();
    }
    description.buffer = parent;
    // Some formats exist for one kind of access only.
    const cl_mem_flags access = image.getInfo<CL_MEM_FLAGS>() & (CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY);
    cl_int status = CL_SUCCESS;
    const cl::Memory made(clCreateImage(image.getInfo<CL_MEM_CONTEXT>()(), access == 0 ? CL_MEM_READ_WRITE : access,
                                        &format, &description, nullptr, &status),
                          false);
    return status == CL_SUCCESS ? made : throw cl::Error(status, "clCreateImage");
}

}  // namespace

ArgumentCopies::ArgumentCopies(cl::CommandQueue queue, const KernelSignature& signature,
                               const std::vector<Argument>& originals)
    : queue_(std::move(queue)), arguments_(originals) {
    std::map<cl_mem, std::vector<std::size_t>> usersByRoot;
    for (std::size_t index = 0; index < originals.size(); ++index) {
        if (cl_mem memory = memoryOf(originals[index])) {
            usersByRoot[rootOf(memory)].push_back(index);
        }
    }
    const auto isWritten = [&](std::size_t index) { return signature.parameters[index].isWritten; };
    for (const auto& [root, users] : usersByRoot) {
        if (std::ranges::none_of(users, isWritten)) {
            continue;
        }
        std::size_t begin = SIZE_MAX;
        std::size_t end = 0;
        for (const std::size_t index : users) {
            const ByteSpan span = spanInRoot(memoryOf(originals[index]));
            begin = std::min(begin, span.begin);
            end = std::max(end, span.end());
            if (isWritten(index)) {
                writtenParts_[index] = {storages_.size(), span};
            }
        }
        Storage& storage =
            storages_.emplace_back(Storage{cl::Memory(root, true), {}, isImage(root), {begin, end - begin}});
        // Sub-buffers keep their offsets, by which the maps of written bytes go.
        storage.copy = storage.isImage
                           ? imageLike(root, nullptr)
                           : cl::Memory(cl::Buffer(queue_.getInfo<CL_QUEUE_CONTEXT>(), CL_MEM_READ_WRITE, end));
        for (const std::size_t index : users) {
            const cl::Memory standIn = counterpartOf(memoryOf(originals[index]), storage);
            if (auto* buffer = std::get_if<BufferArgument>(&arguments_[index])) {
                buffer->buffer = asBuffer(standIn());
            } else {
                std::get<ImageArgument>(arguments_[index]).image = standIn;
            }
        }
    }
}

cl::Memory ArgumentCopies::counterpartOf(cl_mem memory, const Storage& storage) {
    if (memory == storage.original()) {
        return storage.copy;
    }
    if (isImage(memory)) {
        const cl::Memory parent = counterpartOf(parentOf(memory), storage);
        parents_.push_back(parent);
        return imageLike(memory, parent());
    }
    const ByteSpan span = spanInRoot(memory);
    const cl_buffer_region region{span.begin, span.size};
    return asBuffer(storage.copy()).createSubBuffer(CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region);
}

std::size_t ArgumentCopies::size() const {
    std::size_t total = 0;
    for (const Storage& storage : storages_) {
        total += storage.used.size;
    }
    return total;
}

bool ArgumentCopies::isSharedWithHost() const {
    return std::ranges::any_of(storages_, [](const Storage& storage) {
        return (storage.original.getInfo<CL_MEM_FLAGS>() & (CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR)) != 0 ||
               storage.original.getInfo<CL_MEM_MAP_COUNT>() != 0;
    });
}

std::vector<cl::Event> ArgumentCopies::copyOriginals(std::vector<cl::Event> waitFor) const {
    for (const auto& [original, copy, holdsPixels, used] : storages_) {
        cl::Event copied;
        if (holdsPixels) {
            queue_.enqueueCopyImage(asImage(original()), asImage(copy()), imageOrigin, imageOrigin,
                                    wholeRegionOf(copy()), &waitFor, &copied);
        } else {
            queue_.enqueueCopyBuffer(asBuffer(original()), asBuffer(copy()), used.begin, used.begin, used.size,
                                     &waitFor, &copied);
        }
        waitFor = {copied};
    }
    return waitFor;
}

ArgumentCopies::Contents ArgumentCopies::read(const std::vector<cl::Event>& waitFor) const {
    Contents contents;
    for (const Storage& storage : storages_) {
        std::byte* bytes = contents.emplace_back(storage.used.size).data();
        if (storage.isImage) {
            queue_.enqueueReadImage(asImage(storage.copy()), CL_TRUE, imageOrigin, wholeRegionOf(storage.copy()), 0, 0,
                                    bytes, &waitFor);
        } else {
            queue_.enqueueReadBuffer(asBuffer(storage.copy()), CL_TRUE, storage.used.begin, storage.used.size, bytes,
                                     &waitFor);
        }
    }
    return contents;
}

void ArgumentCopies::write(const Contents& contents) const {
    for (std::size_t index = 0; index < storages_.size(); ++index) {
        const Storage& storage = storages_[index];
        cl::Event written;
        if (storage.isImage) {
            queue_.enqueueWriteImage(asImage(storage.copy()), CL_TRUE, imageOrigin, wholeRegionOf(storage.copy()), 0, 0,
                                     contents[index].data(), nullptr, &written);
        } else {
            queue_.enqueueWriteBuffer(asBuffer(storage.copy()), CL_TRUE, storage.used.begin, storage.used.size,
                                      contents[index].data(), nullptr, &written);
        }
        written.wait();
    }
}

std::span<const std::byte> ArgumentCopies::bytesOf(std::size_t argument, const Contents& contents) const {
    const auto part = writtenParts_.find(argument);
    if (part == writtenParts_.end()) {
        return {};
    }
    const auto& [storage, span] = part->second;
    return std::span(contents[storage]).subspan(span.begin - storages_[storage].used.begin, span.size);
}

}  // namespace clcheck::layer
