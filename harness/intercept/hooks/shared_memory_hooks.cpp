// Shared virtual memory, pipes, and objects that are shared with a graphics API. Of the last two the model knows the
// lifetimes and their commands' order, but not which of their bytes a command touches.

#include "intercept/callbacks/command_callbacks.hpp"
#include "intercept/hooks/hook.hpp"
#include "intercept/hooks/kernel_arguments.hpp"
#include "intercept/hooks/shared_blocks.hpp"
#include "intercept/hooks/touches.hpp"
#include "intercept/process/call_stack.hpp"

namespace clcheck::layer {
namespace {

/// A map of fine-grained memory hands nothing over.
void mapSharedVirtual(Call& call, cl_bool isBlocking, cl_map_flags flags, const void* pointer, std::size_t size) {
    call.request().isBlocking = isBlocking != CL_FALSE;
    call.request().isMapping = true;
    call.onFailure = [=](Diagnosis& diagnosis, void*) { host::diagnoseMapFlags(diagnosis, flags); };
    const auto allocation = allocations().find(pointer);
    if (!allocation || size == 0 || (!allocation->isCoarse && allocation->block.freed == nullptr)) {
        return;
    }
    clipToHost(call, pointer, {.sides = {size, 1, 1}});
    const bool isWritable = (flags & (CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION)) != 0;
    if (touchShared(call, pointer, size, isWritable ? host::Touch::Way::Write : host::Touch::Way::Read)) {
        call.onSuccess = [=, &call](void*) {
            if (call.command()) {
                Model().checker().map(call.request(), call.command(),
                                      reinterpret_cast<const void*>(allocation->block.address),
                                      {host::addressOf(pointer), host::addressOf(pointer) + size});
            }
        };
    }
}

void unmapSharedVirtual(Call& call, const void* pointer) {
    call.request().isMapping = call.request().isUnmap = true;
    const auto allocation = allocations().find(pointer);
    const auto* handle = reinterpret_cast<const void*>(allocation ? allocation->block.address : 0);
    const Model model;
    if (const host::Mapping* mapping = model.blocks().findMapping(handle, host::addressOf(pointer))) {
        if (mapping->isWritable) {
            touchShared(call, pointer, mapping->host.size(), host::Touch::Way::Write);
        }
    }
    // Unlike those of a buffer, its maps are not counted.
    while (model.blocks().findMapping(handle, host::addressOf(pointer)) != nullptr) {
        model.checker().unmap(handle, host::addressOf(pointer), call.site());
    }
}

void hookSharedLifetimes(Dispatch& table) {
    intercept<&Dispatch::clSVMAlloc>(
        table, [](auto next, cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment) {
            return allocateShared(
                "clSVMAlloc",
                {.block = {.size = size}, .context = context, .isCoarse = (flags & CL_MEM_SVM_FINE_GRAIN_BUFFER) == 0},
                flags, [&] { return next(context, flags, size, alignment); });
        });
    intercept<&Dispatch::clSVMFree>(table, [](auto next, cl_context context, void* pointer) {
        freeShared(pointer, "clSVMFree", currentCallSite(), Freeing::AtOnce, [=] { next(context, pointer); });
    });
    hook<CLCHECK_ENTRY(clEnqueueSVMFree)>(
        table, [](Call& call, auto, cl_uint count, void** pointers, auto& notify, void*& data, auto...) {
            for (const void* pointer : std::span(pointers, pointers == nullptr ? 0 : count)) {
                const auto allocation = allocations().find(pointer);
                // The driver would free it now, and again when it is no longer held back.
                if (allocation && allocation->block.freed != nullptr) {
                    call.refuse(CL_INVALID_VALUE);
                }
                // A callback frees the memory itself.
                if (notify == nullptr) {
                    freeShared(pointer, call.function(), call.site(), Freeing::InQueue, [] {});
                }
            }
            if (notify != nullptr && !call.isRefused()) {
                relayFreeCallback(call, notify, data);
            }
        });
}

void hookSharedVirtual(Dispatch& table) {
    hookSharedLifetimes(table);
    hook<CLCHECK_ENTRY(clSetKernelArgSVMPointer)>(
        table, [](Call& call, auto... arguments) { setSharedArgument(call, clSetKernelArgSVMPointer, arguments...); });
    hook<CLCHECK_ENTRY(clEnqueueSVMMemcpy)>(
        table, [](Call& call, auto, cl_bool isBlocking, void* target, const void* source, size_t& size, auto...) {
            copyShared(call, isBlocking, target, source, size);
        });
    hook<CLCHECK_ENTRY(clEnqueueSVMMemFill)>(
        table, [](Call& call, auto, void* target, const void* pattern, size_t patternBytes, size_t& size, auto...) {
            fillShared(call, target, pattern, patternBytes, size);
        });
    hook<CLCHECK_ENTRY(clEnqueueSVMMap)>(
        table, [](Call& call, auto, cl_bool isBlocking, cl_map_flags flags, void* pointer, size_t size, auto...) {
            mapSharedVirtual(call, isBlocking, flags, pointer, size);
        });
    hook<CLCHECK_ENTRY(clEnqueueSVMUnmap)>(
        table, [](Call& call, auto, void* pointer, auto...) { unmapSharedVirtual(call, pointer); });
    hook<CLCHECK_ENTRY(clEnqueueSVMMigrateMem)>(table);
}

void hookGraphicsObjects(Dispatch& table) {
    // The graphics API has waits of its own, which can stand for OpenCL's.
    const auto handOver = [](Call& call, auto...) {
        call.onSuccess = [&call](void*) { Model().checker().forgetOutstanding(call.function(), call.site()); };
    };
    hook<CLCHECK_ENTRY(clCreateFromGLBuffer)>(table);
    hook<CLCHECK_ENTRY(clCreateFromGLTexture)>(table);
    hook<CLCHECK_ENTRY(clCreateFromGLTexture2D)>(table);
    hook<CLCHECK_ENTRY(clCreateFromGLTexture3D)>(table);
    hook<CLCHECK_ENTRY(clCreateFromGLRenderbuffer)>(table);
    hook<CLCHECK_ENTRY(clCreateFromEGLImageKHR)>(table);
    hook<CLCHECK_ENTRY(clEnqueueAcquireGLObjects)>(table);
    hook<CLCHECK_ENTRY(clEnqueueAcquireEGLObjectsKHR)>(table);
    hook<CLCHECK_ENTRY(clEnqueueReleaseGLObjects)>(table, handOver);
    hook<CLCHECK_ENTRY(clEnqueueReleaseEGLObjectsKHR)>(table, handOver);
}

}  // namespace

void hookSharedMemory(Dispatch& table) {
    hookSharedVirtual(table);
    hookGraphicsObjects(table);
    hook<CLCHECK_ENTRY(clCreatePipe)>(table);
}

}  // namespace clcheck::layer
