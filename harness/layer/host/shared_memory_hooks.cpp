// Shared virtual memory, pipes, and objects that are shared with a graphics API. The model knows their lifetimes, their
// commands' order and the extent of shared virtual memory, but not which of their bytes a command touches.

#include "host/rules/lifetime_rules.hpp"
#include "layer/host/observe.hpp"
#include "layer/host/touches.hpp"
#include "layer/model/call_stack.hpp"

namespace clcheck::layer {
namespace {

void copySharedVirtual(Call& call, cl_bool isBlocking, void* target, const void* source, std::size_t& size) {
    call.request().isBlocking = isBlocking != CL_FALSE;
    const auto spanOf = [size](const void* pointer) {
        return host::Span{host::addressOf(pointer), host::saturatingSum(host::addressOf(pointer), size)};
    };
    if (target == nullptr || source == nullptr || size == 0) {
        return;
    }
    for (const void* pointer : {source, static_cast<const void*>(target)}) {
        size = clipToHost(call, pointer, {.sides = {size, 1, 1}}).value_or(host::Triple{size})[0];
    }
    for (const void* pointer : {source, static_cast<const void*>(target)}) {
        if (!Model().blocks().isSharedWithDevice(spanOf(pointer))) {
            useHostMemory(call, pointer, {.sides = {size, 1, 1}}, pointer == target);
        }
    }
}

/// Returns false for memory that is freed already.
bool freeSharedVirtual(const void* pointer, std::string_view function, host::CallSite site) {
    const Model model;
    const host::ObjectPointer block = model.objects().find(pointer, host::ObjectType::SharedVirtual);
    if (block && block->references == 0) {
        model.checker().report(extraRelease(*block, function, site));
        return false;
    }
    model.blocks().removeSharedVirtual(host::addressOf(pointer));
    if (block) {
        model.checker().release(block, site);
    }
    return true;
}

void observeSharedVirtual(Dispatch& table) {
    after<&Dispatch::clSVMAlloc>(table, [](void* pointer, cl_context context, auto, size_t size, auto) {
        const host::CallSite site = currentCallSite();
        const Model model;
        model.blocks().addSharedVirtual({host::addressOf(pointer), host::addressOf(pointer) + size}, site);
        model.objects().create(host::ObjectType::SharedVirtual, pointer, site, model.objects().find(context));
    });
    intercept<&Dispatch::clSVMFree>(table, [](auto next, cl_context context, void* pointer) {
        bool isOwned = true;
        contained([&] { isOwned = freeSharedVirtual(pointer, "clSVMFree", currentCallSite()); });
        if (isOwned) {
            next(context, pointer);
        }
    });
    observe<CLCHECK_ENTRY(clEnqueueSVMFree)>(
        table, [](Call& call, auto, cl_uint count, void** pointers, auto notify, auto...) {
            call.request().runsHostCode = notify != nullptr;
            // A callback frees the memory itself.
            for (const void* pointer : std::span(pointers, pointers == nullptr || notify != nullptr ? 0 : count)) {
                freeSharedVirtual(pointer, call.function(), call.site());
            }
        });
    observe<CLCHECK_ENTRY(clEnqueueSVMMemcpy)>(
        table, [](Call& call, auto, cl_bool isBlocking, void* target, const void* source, size_t& size, auto...) {
            copySharedVirtual(call, isBlocking, target, source, size);
        });
    observe<CLCHECK_ENTRY(clEnqueueSVMMemFill)>(table, [](Call& call, auto, void* target, const void* pattern,
                                                          size_t patternBytes, size_t& size, auto...) {
        call.onFailure = [=](host::Diagnosis& diagnosis, void*) {
            diagnosePattern(diagnosis, pattern, patternBytes, host::Part::range(0, size));
        };
        if (patternBytes != 0 && size != 0 && size % patternBytes == 0) {
            const auto sides = clipToHost(call, target, {.sides = {size / patternBytes, 1, 1}, .unit = patternBytes});
            size = sides ? (*sides)[0] * patternBytes : size;
        }
    });
    observe<CLCHECK_ENTRY(clEnqueueSVMMap)>(
        table, [](Call& call, auto, cl_bool isBlocking, cl_map_flags flags, auto...) {
            call.request().isBlocking = isBlocking != CL_FALSE;
            call.onFailure = [=](host::Diagnosis& diagnosis, void*) { diagnoseMapFlags(diagnosis, flags); };
        });
    observe<CLCHECK_ENTRY(clEnqueueSVMUnmap)>(table);
    observe<CLCHECK_ENTRY(clEnqueueSVMMigrateMem)>(table);
}

void observeGraphicsObjects(Dispatch& table) {
    // The graphics API has waits of its own, which can stand for OpenCL's.
    const auto handOver = [](Call& call, auto...) {
        call.onSuccess = [](void*) { Model().checker().loseTrackOfOrder(); };
    };
    observe<CLCHECK_ENTRY(clCreateFromGLBuffer)>(table);
    observe<CLCHECK_ENTRY(clCreateFromGLTexture)>(table);
    observe<CLCHECK_ENTRY(clCreateFromGLTexture2D)>(table);
    observe<CLCHECK_ENTRY(clCreateFromGLTexture3D)>(table);
    observe<CLCHECK_ENTRY(clCreateFromGLRenderbuffer)>(table);
    observe<CLCHECK_ENTRY(clCreateFromEGLImageKHR)>(table);
    observe<CLCHECK_ENTRY(clEnqueueAcquireGLObjects)>(table);
    observe<CLCHECK_ENTRY(clEnqueueAcquireEGLObjectsKHR)>(table);
    observe<CLCHECK_ENTRY(clEnqueueReleaseGLObjects)>(table, handOver);
    observe<CLCHECK_ENTRY(clEnqueueReleaseEGLObjectsKHR)>(table, handOver);
}

}  // namespace

void observeSharedMemory(Dispatch& table) {
    observeSharedVirtual(table);
    observeGraphicsObjects(table);
    observe<CLCHECK_ENTRY(clCreatePipe)>(table);
}

}  // namespace clcheck::layer
