// References, and the objects that need no more than their lifetimes followed.

#include "host/failures/creations.hpp"
#include "layer/hooks/hooks.hpp"
#include "layer/host/driver_facts.hpp"
#include "layer/host/observe.hpp"
#include "layer/host/shared_blocks.hpp"
#include "layer/shared/addressed_launch.hpp"

namespace clcheck::layer {
namespace {

void retainObject(Call& call, const void* handle) {
    call.onSuccess = [handle](void*) {
        const Model model;
        if (const auto& object = model.objects().find(handle); object && object->isAlive()) {
            ++object->references;
        }
    };
}

/// Before the driver can give the handle to another thread.
template <typename Handle>
void releaseObject(Call& call, Handle handle) {
    const auto find = [&](const Model& model) { return model.objects().find(handle, *typeOfHandle<Handle>); };
    {
        const Model model;
        const host::ObjectPointer object = find(model);
        if (!object || object->references > 1) {
            return object ? model.checker().release(object, {}) : void();
        }
    }
    const host::CallSite site = call.site();
    const Model model;
    if (const host::ObjectPointer object = find(model)) {
        model->memory.reserveHandle(handle);
        model.checker().release(object, site);
    }
}

void observeReferences(Dispatch& table) {
    const auto retain = [](Call& call, auto handle) { retainObject(call, handle); };
    const auto release = [](Call& call, auto handle) { releaseObject(call, handle); };
    observe<CLCHECK_ENTRY(clRetainDevice)>(table, retain);
    observe<CLCHECK_ENTRY(clRetainContext)>(table, retain);
    observe<CLCHECK_ENTRY(clRetainCommandQueue)>(table, retain);
    observe<CLCHECK_ENTRY(clRetainMemObject)>(table, retain);
    observe<CLCHECK_ENTRY(clRetainSampler)>(table, retain);
    observe<CLCHECK_ENTRY(clRetainProgram)>(table, retain);
    observe<CLCHECK_ENTRY(clRetainKernel)>(table, retain);
    observe<CLCHECK_ENTRY(clRetainEvent)>(table, retain);
    observe<CLCHECK_ENTRY(clReleaseDevice)>(table, release);
    observe<CLCHECK_ENTRY(clReleaseContext)>(table, release);
    observe<CLCHECK_ENTRY(clReleaseCommandQueue)>(table, release);
    observe<CLCHECK_ENTRY(clReleaseMemObject)>(table, release);
    observe<CLCHECK_ENTRY(clReleaseSampler)>(table, release);
    observe<CLCHECK_ENTRY(clReleaseProgram)>(table, release);
    observe<CLCHECK_ENTRY(clReleaseKernel)>(table, release);
    observe<CLCHECK_ENTRY(clReleaseEvent)>(table, release);
}

void followQueue(Call& call, cl_context context, cl_command_queue_properties properties) {
    call.onSuccess = [properties](void* queue) {
        const Model model;
        auto& details = model.objects().find(queue)->details;
        if (!std::holds_alternative<host::QueueOrder>(details)) {
            details = host::QueueOrder((properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0);
        }
    };
    call.onFailure = [=](host::Diagnosis& diagnosis, void*) {
        diagnoseQueue(diagnosis, properties, limitsOf(context));
    };
}

/// The value of a key in a list of properties.
cl_properties propertyOf(const cl_properties* properties, cl_properties key, cl_properties otherwise) {
    for (; properties != nullptr && *properties != 0; properties += 2) {
        if (*properties == key) {
            return properties[1];
        }
    }
    return otherwise;
}

void observeContextsAndQueues(Dispatch& table) {
    observe<CLCHECK_ENTRY(clCreateContext)>(table,
                                            [](Call& call, auto, cl_uint count, auto, auto notify, void* data, auto) {
                                                call.onFailure = [=](host::Diagnosis& diagnosis, void*) {
                                                    diagnoseCallback(diagnosis, notify != nullptr, data);
                                                    if (count == 0) {
                                                        diagnosis.add(CL_INVALID_VALUE, "the count of devices is 0");
                                                    }
                                                };
                                            });
    observe<CLCHECK_ENTRY(clCreateContextFromType)>(
        table, [](Call& call, auto, cl_device_type type, auto notify, void* data, auto) {
            call.onFailure = [=](host::Diagnosis& diagnosis, void*) {
                diagnoseCallback(diagnosis, notify != nullptr, data);
                diagnoseDeviceType(diagnosis, type);
            };
        });
    observe<CLCHECK_ENTRY(clCreateSubDevices)>(
        table, [](Call& call, cl_device_id parent, auto, cl_uint room, cl_device_id* devices, cl_uint*& countOut) {
            const auto ownCount = std::make_shared<cl_uint>();
            countOut = countOut != nullptr ? countOut : ownCount.get();
            call.onSuccess = [=, site = call.site(), keptAlive = ownCount](void*) {
                const Model model;
                for (cl_device_id device : std::span(devices, devices == nullptr ? 0 : std::min(room, *countOut))) {
                    model.objects().create(host::ObjectType::Device, device, site, model.objects().find(parent));
                }
            };
        });
    observe<CLCHECK_ENTRY(clCreateCommandQueue)>(table, [](Call& call, cl_context context, auto, auto properties,
                                                           auto) { followQueue(call, context, properties); });
    observe<CLCHECK_ENTRY(clCreateCommandQueueWithProperties)>(
        table, [](Call& call, cl_context context, auto, const cl_queue_properties* properties, auto) {
            followQueue(call, context, propertyOf(properties, CL_QUEUE_PROPERTIES, 0));
        });
    observe<CLCHECK_ENTRY(clSetCommandQueueProperty)>(
        table, [](Call& call, auto...) { call.onSuccess = [](void*) { Model().checker().loseTrackOfOrder(); }; });
    observe<CLCHECK_ENTRY(clSetDefaultDeviceCommandQueue)>(table);
    observe<CLCHECK_ENTRY(clSetContextDestructorCallback)>(table);
}

void observeSamplers(Dispatch& table) {
    observe<CLCHECK_ENTRY(clCreateSampler)>(
        table, [](Call& call, auto, cl_bool isNormalized, auto addressing, auto filter, auto) {
            call.onFailure = [=](host::Diagnosis& diagnosis, void*) {
                diagnoseSampler(diagnosis, isNormalized != 0, addressing, filter);
            };
        });
    observe<CLCHECK_ENTRY(clCreateSamplerWithProperties)>(table, [](Call& call, auto, auto properties, auto) {
        call.onFailure = [=](host::Diagnosis& diagnosis, void*) {
            diagnoseSampler(diagnosis, propertyOf(properties, CL_SAMPLER_NORMALIZED_COORDS, CL_TRUE) != 0,
                            propertyOf(properties, CL_SAMPLER_ADDRESSING_MODE, CL_ADDRESS_CLAMP),
                            propertyOf(properties, CL_SAMPLER_FILTER_MODE, CL_FILTER_NEAREST));
        };
    });
}

/// Programs call extension functions directly, past every layer.
void* followExtension(cl_platform_id platform, const char* name, void* function) {
    if (void* watched = watchUnifiedMemory(platform, name, function)) {
        return watched;
    }
    const auto has = [&](std::string_view word) { return std::string_view(name).find(word) != std::string::npos; };
    if (function != nullptr && (has("GlobalVariable") || has("CommandNDRangeKernel"))) {
        leaveVariablesWhereTheyAre();
    }
    if (function != nullptr && (has("Enqueue") || has("Create") || has("Import"))) {
        contained([&] {
            const Model model;
            model.objects().forgetTheDead();
            if (has("Enqueue")) {
                model.checker().loseTrackOfOrder();
            }
        });
    }
    return function;
}

}  // namespace

void observeObjects(Dispatch& table) {
    observeReferences(table);
    observeContextsAndQueues(table);
    observeSamplers(table);
    intercept<&Dispatch::clGetExtensionFunctionAddress>(
        table, [](auto next, const char* name) { return followExtension(nullptr, name, next(name)); });
    intercept<&Dispatch::clGetExtensionFunctionAddressForPlatform>(
        table, [](auto next, cl_platform_id platform, const char* name) {
            return followExtension(platform, name, next(platform, name));
        });
}

void hookHostModel(Dispatch& table) {
    observeObjects(table);
    observeQueries(table);
    observeMemoryObjects(table);
    observePrograms(table);
    observeKernels(table);
    observeWaits(table);
    observeTransfers(table);
    observeDeviceCommands(table);
    observeMappings(table);
    observeSharedMemory(table);
}

}  // namespace clcheck::layer
