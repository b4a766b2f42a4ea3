// The creation of buffers and images.

#include <bit>
#include <cstring>

#include "host/failures/creations.hpp"
#include "host/rules/host_memory_rules.hpp"
#include "layer/host/driver_facts.hpp"
#include "layer/host/observe.hpp"

namespace clcheck::layer {
namespace {

/// A host pointer with too little behind it, and the longer copy that the driver gets in its place.
struct PaddedCopy {
    Finding overrun;
    std::shared_ptr<void> bytes;
};

/// `needed` bytes must be the program's; the driver may touch `touched`.
std::optional<PaddedCopy> padIfShort(Call& call, cl_mem_flags& flags, void*& pointer, std::size_t needed,
                                     std::size_t touched) {
    const bool isValid = std::has_single_bit(flags & host::hostPointerFlags) &&
                         std::popcount(flags & (CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR)) <= 1;
    auto overrun = isValid
                       ? checkExtent(Model().blocks(), host::addressOf(pointer), needed, call.function(), call.site())
                       : std::nullopt;
    const std::shared_ptr<void> copy(overrun ? std::calloc(touched, 1) : nullptr, std::free);
    if (!copy) {
        return std::nullopt;
    }
    pointer = std::memcpy(copy.get(), pointer, overrun->room);
    flags = (flags & ~CL_MEM_USE_HOST_PTR) | CL_MEM_COPY_HOST_PTR;
    return PaddedCopy{std::move(overrun->finding), copy};
}

void followMemory(Call& call, cl_mem_flags& flags, void*& pointer, const host::Box& hostBytes,
                  const std::optional<host::ImageShape>& image) {
    const cl_mem_flags asked = flags;
    auto padded = pointer == nullptr ? std::nullopt
                                     : padIfShort(call, flags, pointer, hostBytes.end(),
                                                  host::saturatingProduct(hostBytes.sliceStep(), hostBytes.sides[2]));
    const std::size_t lent = (flags & CL_MEM_USE_HOST_PTR) != 0 ? host::addressOf(pointer) : 0;
    const std::size_t size = image ? image->pixels.end() : hostBytes.end();
    call.onSuccess = [=, padded = std::move(padded), site = call.site()](void* handle) {
        const Model model;
        const host::Memory memory = host::Memory::create(site, asked, size, image);
        model.objects().find(handle)->details = memory;
        if (lent != 0) {
            model.blocks().useAsStorage(memory.storage, lent);
        }
        model.checker().report(padded ? std::optional(padded->overrun) : std::nullopt);
    };
}

void createBuffer(Call& call, cl_context context, cl_mem_flags& flags, std::size_t size, void*& pointer) {
    call.onFailure = [=](host::Diagnosis& diagnosis, void*) {
        diagnoseMemoryFlags(diagnosis, flags, pointer);
        diagnoseBufferSize(diagnosis, size, limitsOf(context));
    };
    followMemory(call, flags, pointer, {.sides = {size, 1, 1}}, std::nullopt);
}

void followView(Call& call, cl_mem parent, cl_mem_flags flags, host::Span part,
                const std::optional<host::ImageShape>& image) {
    call.setParent(parent);
    call.onSuccess = [=, site = call.site()](void* handle) {
        const Model model;
        if (const auto* whole = model.objects().detailsOf<host::Memory>(parent)) {
            model.objects().find(handle)->details = whole->view(site, flags, part, image);
        }
    };
}

void createImage(Call& call, cl_context context, cl_mem_flags& flags, const cl_image_format* format,
                 const cl_image_desc* given, void*& pointer) {
    const auto description = given == nullptr ? std::nullopt : std::optional(*given);
    call.onFailure = [=](host::Diagnosis& diagnosis, void*) {
        const auto parent = detailsOf<host::Memory>(description ? description->buffer : nullptr);
        diagnoseMemoryFlags(diagnosis, flags, pointer);
        diagnoseImage(diagnosis, format, description ? &*description : nullptr, pointer, parent ? &*parent : nullptr,
                      limitsOf(context));
    };
    auto shape = format != nullptr && description ? host::shapeOf(*format, *description) : std::nullopt;
    if (description && description->buffer != nullptr) {
        call.setParent(description->buffer);
    }
    // The model does not look into mipmaps, nor into formats of extensions.
    if (!shape || shape->pixels.unit == 0 || description->num_mip_levels > 1) {
        return;
    }
    host::Box laidOut = shape->pixels;
    laidOut.rowPitch = description->image_row_pitch;
    laidOut.slicePitch = laidOut.sides[2] > 1 ? description->image_slice_pitch : 0;
    if (description->buffer == nullptr) {
        followMemory(call, flags, pointer, laidOut, shape);
        return;
    }
    const auto parent = detailsOf<host::Memory>(description->buffer);
    shape->pixels = parent && parent->image ? parent->image->pixels : laidOut;
    followView(call, description->buffer, flags, {0, shape->pixels.end()}, shape);
}

void observeImages(Dispatch& table) {
    observe<CLCHECK_ENTRY(clCreateImage)>(
        table, [](Call& call, cl_context context, cl_mem_flags& flags, auto format, auto description, void*& pointer,
                  auto) { createImage(call, context, flags, format, description, pointer); });
    observe<CLCHECK_ENTRY(clCreateImageWithProperties)>(
        table, [](Call& call, cl_context context, auto, cl_mem_flags& flags, auto format, auto description,
                  void*& pointer, auto) { createImage(call, context, flags, format, description, pointer); });
    observe<CLCHECK_ENTRY(clCreateImage2D)>(
        table, [](Call& call, cl_context context, cl_mem_flags& flags, auto format, size_t width, size_t height,
                  size_t rowPitch, void*& pointer, auto) {
            const cl_image_desc description{CL_MEM_OBJECT_IMAGE2D, width, height, 0, 0, rowPitch};
            createImage(call, context, flags, format, &description, pointer);
        });
    observe<CLCHECK_ENTRY(clCreateImage3D)>(
        table, [](Call& call, cl_context context, cl_mem_flags& flags, auto format, size_t width, size_t height,
                  size_t depth, size_t rowPitch, size_t slicePitch, void*& pointer, auto) {
            const cl_image_desc description{CL_MEM_OBJECT_IMAGE3D, width, height, depth, 0, rowPitch, slicePitch};
            createImage(call, context, flags, format, &description, pointer);
        });
}

}  // namespace

void observeMemoryObjects(Dispatch& table) {
    observe<CLCHECK_ENTRY(clCreateBuffer)>(
        table, [](Call& call, cl_context context, cl_mem_flags& flags, size_t size, void*& pointer, auto) {
            createBuffer(call, context, flags, size, pointer);
        });
    observe<CLCHECK_ENTRY(clCreateBufferWithProperties)>(
        table, [](Call& call, cl_context context, auto, cl_mem_flags& flags, size_t size, void*& pointer, auto) {
            createBuffer(call, context, flags, size, pointer);
        });
    observe<CLCHECK_ENTRY(clCreateSubBuffer)>(
        table, [](Call& call, cl_mem parent, cl_mem_flags flags, cl_buffer_create_type type, const void* info, auto) {
            const auto* region = static_cast<const cl_buffer_region*>(info);
            if (region != nullptr && type == CL_BUFFER_CREATE_TYPE_REGION) {
                followView(call, parent, flags, {region->origin, region->origin + region->size}, std::nullopt);
            }
            call.onFailure = [=](host::Diagnosis& diagnosis, void*) {
                if (const auto whole = detailsOf<host::Memory>(parent)) {
                    const void* context = Model().objects().find(parent)->context;
                    diagnoseSubBuffer(diagnosis, *whole, flags, type, region, limitsOf(context));
                }
            };
        });
    observeImages(table);
    observe<CLCHECK_ENTRY(clSetMemObjectDestructorCallback)>(table, [](Call&, cl_mem handle, auto...) {
        const Model model;
        if (const auto* memory = model.objects().detailsOf<host::Memory>(handle)) {
            memory->storage->hasDestructorCallback = true;
        }
    });
}

}  // namespace clcheck::layer
