#include "engine/checked/stand_ins.hpp"

#include <algorithm>
#include <tuple>

#include "driver/commands/memory_views.hpp"

namespace clcheck {
namespace {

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

/// An image counts as reaching all of what it is made from.
cl_buffer_region regionInRoot(cl_mem memory) {
    if (!isImage(memory)) {
        return {asBuffer(memory).getInfo<CL_MEM_OFFSET>(), asBuffer(memory).getInfo<CL_MEM_SIZE>()};
    }
    cl_mem parent = parentOf(memory);
    return parent == nullptr ? cl_buffer_region{0, SIZE_MAX} : regionInRoot(parent);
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
    clGetImageInfo(original, CL_IMAGE_NUM_MIP_LEVELS, sizeof description.num_mip_levels, &description.num_mip_levels,
                   nullptr);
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

struct StandIns::Member {
    cl_mem root = nullptr;  ///< Null for memory that is known by its address.
    std::size_t begin = 0;
    std::size_t end = 0;
    std::size_t argument = 0;
};

StandIns::StandIns(cl::CommandQueue queue, ScratchPool& pool, const KernelSignature& signature,
                   const std::vector<Argument>& originals, const std::vector<bool>& isNeeded)
    : queue_(std::move(queue)), arguments_(originals) {
    std::vector<Member> members;
    for (std::size_t index = 0; index < originals.size(); ++index) {
        if (const AddressedMemory* block = addressedIn(originals[index])) {
            members.push_back({nullptr, block->address, block->address + block->size, index});
        } else if (cl_mem memory = memoryOf(originals[index])) {
            const auto [origin, size] = regionInRoot(memory);
            members.push_back({rootOf(memory), origin, origin + size, index});
        }
    }
    std::ranges::sort(members, {}, [](const Member& member) {
        return std::pair(reinterpret_cast<std::uintptr_t>(member.root), member.begin);
    });
    for (auto next = members.begin(); next != members.end();) {
        std::vector<Member> group;
        bool isRead = false;
        bool isWritten = false;
        for (std::size_t end = next->end;
             next != members.end() && (group.empty() || (next->root == group[0].root && next->begin < end)); ++next) {
            end = std::max(end, next->end);
            isRead = isRead || signature.parameters[next->argument].isRead;
            isWritten = isWritten || signature.parameters[next->argument].isWritten;
            group.push_back(*next);
        }
        const auto needsStandIn = [&](const Member& member) { return isNeeded.empty() || isNeeded[member.argument]; };
        if (isWritten && std::ranges::none_of(group, needsStandIn)) {
            std::ranges::transform(group, std::back_inserter(exposed_), &Member::argument);
        } else if (isWritten && group[0].root == nullptr) {
            replaceBlock(group, isRead);
        } else if (isWritten) {
            isImage(group[0].root) ? replaceImage(group, isRead) : replaceObjects(group, pool, isRead);
        }
    }
}

cl::Memory StandIns::viewLike(cl_mem view, const cl::Memory& copy, std::size_t start) {
    if (isImage(view)) {
        cl_mem parent = parentOf(view);
        return parent == nullptr ? copy : imageLike(view, parents_.emplace_back(viewLike(parent, copy, start))());
    }
    cl_buffer_region region = regionInRoot(view);
    region.origin -= start;
    return region.origin == 0
               ? copy
               : asBuffer(copy()).createSubBuffer(CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region);
}

void StandIns::replaceObjects(const std::vector<Member>& group, ScratchPool& pool, bool isRead) {
    const std::size_t start = group[0].begin;
    const std::size_t size = std::ranges::max(group, {}, &Member::end).end - start;
    const cl::Buffer& copy = *pooled_.emplace_back(pool.take(size));
    if (isRead) {
        // Where it will do, the argument itself is read: some drivers keep a sub-buffer apart from its parent.
        cl_mem first = memoryOf(arguments_[group[0].argument]);
        const bool isWhole = group[0].end - start == size && !isImage(first);
        copies_.emplace_back(
            [=, this, source = asBuffer(isWhole ? first : group[0].root)](const std::vector<cl::Event>& waitFor) {
                cl::Event copied;
                queue_.enqueueCopyBuffer(source, copy, isWhole ? 0 : start, 0, size, &waitFor, &copied);
                return copied;
            });
    }
    for (const Member& member : group) {
        const cl::Memory view = viewLike(memoryOf(arguments_[member.argument]), copy, start);
        if (auto* buffer = std::get_if<BufferArgument>(&arguments_[member.argument])) {
            buffer->standIn = asBuffer(view());
        } else {
            std::get<ImageArgument>(arguments_[member.argument]).image = view;
        }
    }
}

void StandIns::replaceImage(const std::vector<Member>& group, bool isRead) {
    const cl::Memory& copy = parents_.emplace_back(imageLike(group[0].root, nullptr));
    if (isRead) {
        copies_.emplace_back([this, source = asImage(group[0].root),
                              target = asImage(copy())](const std::vector<cl::Event>& waitFor) {
            cl::Event copied;
            queue_.enqueueCopyImage(source, target, {0, 0, 0}, {0, 0, 0}, wholeRegionOf(target()), &waitFor, &copied);
            return copied;
        });
    }
    for (const cl::Memory whole = copy; const Member& member : group) {
        cl::Memory& image = std::get<ImageArgument>(arguments_[member.argument]).image;
        image = viewLike(image(), whole, 0);
    }
}

void StandIns::replaceBlock(const std::vector<Member>& group, bool isRead) {
    constexpr std::size_t strictestAlignment = 128;
    const std::size_t start = group[0].begin;
    const std::size_t size = std::ranges::max(group, {}, &Member::end).end - start;
    const cl::Context context = queue_.getInfo<CL_QUEUE_CONTEXT>();
    cl_device_svm_capabilities offered = 0;
    clGetDeviceInfo(queue_.getInfo<CL_QUEUE_DEVICE>()(), CL_DEVICE_SVM_CAPABILITIES, sizeof offered, &offered, nullptr);
    void* block = offered == 0 ? nullptr : clSVMAlloc(context(), CL_MEM_READ_WRITE, size + strictestAlignment, 0);
    if (block == nullptr) {
        throw cl::Error(CL_MEM_OBJECT_ALLOCATION_FAILURE, "clSVMAlloc");
    }
    blocks_.emplace_back(block, [context](void* unused) { clSVMFree(context(), unused); });
    // Each address keeps its alignment.
    std::byte* copy =
        static_cast<std::byte*>(block) + (start - reinterpret_cast<std::uintptr_t>(block)) % strictestAlignment;
    if (isRead) {
        copies_.emplace_back([=, this](const std::vector<cl::Event>& waitFor) {
            cl::Event copied;
            const cl_int status = clEnqueueSVMMemcpy(queue_(), CL_FALSE, copy, reinterpret_cast<const void*>(start),
                                                     size, static_cast<cl_uint>(waitFor.size()),
                                                     waitFor.empty() ? nullptr : &waitFor.front()(), &copied());
            return status == CL_SUCCESS ? copied : throw cl::Error(status, "clEnqueueSVMMemcpy");
        });
    }
    for (const Member& member : group) {
        AddressedMemory& memory = *std::get<BufferArgument>(arguments_[member.argument]).addressed;
        memory.bind = [pointer = copy + (memory.address - start) + memory.start](cl_kernel kernel, cl_uint index) {
            return clSetKernelArgSVMPointer(kernel, index, pointer);
        };
    }
}

void StandIns::fill(std::vector<cl::Event>& waitFor) const {
    for (const Copy& copy : copies_) {
        waitFor = {copy(waitFor)};
    }
}

void StandIns::release() {
    arguments_.clear();
    copies_.clear();
    pooled_.clear();
    queue_ = cl::CommandQueue();
}

}  // namespace clcheck
