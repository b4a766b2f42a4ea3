// References, and the objects that need no more than their lifetimes followed.

#include "intercept/callbacks/context_errors.hpp"
#include "intercept/callbacks/destructors.hpp"
#include "intercept/failures/creations.hpp"
#include "intercept/hooks/driver_facts.hpp"
#include "intercept/hooks/hook.hpp"
#include "intercept/hooks/queues.hpp"
#include "intercept/launch/deferred_launches.hpp"
#include "intercept/non_finite/version_copies.hpp"
#include "intercept/shared/allocations.hpp"

namespace clcheck::layer {
namespace {

/// The program's last reference to a sub-device that a context keeps alive. Checked launches need more; see
/// Quirk::LosesReleasedSubDevice.
struct DeviceReference {
    static constexpr auto owner = host::ObjectType::Device;

    explicit DeviceReference(cl_device_id handle) : device(handle, false) {}

    cl::Device device;
};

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
    if constexpr (std::is_same_v<Handle, cl_context>) {
        allocations().releaseHeld(handle);
    }
    // A deferred launch holds references.
    if constexpr (std::is_same_v<Handle, cl_context> || std::is_same_v<Handle, cl_command_queue> ||
                  std::is_same_v<Handle, cl_mem>) {
        collectFinishedLaunches();
    }
    if constexpr (std::is_same_v<Handle, cl_mem>) {
        contained([&] { keepBeforeRelease(handle); });
    }
    expectDestructors(handle, site);
    const Model model;
    if (const host::ObjectPointer object = find(model)) {
        model->memory.reserveHandle(handle);
        if constexpr (std::is_same_v<Handle, cl_device_id>) {
            if (object->children != 0) {
                attach<DeviceReference>(handle, handle);
                call.answer(CL_SUCCESS);
            }
        }
        model.checker().release(object, site);
    }
}

void hookReferences(Dispatch& table) {
    const auto retain = [](Call& call, auto handle) { retainObject(call, handle); };
    const auto release = [](Call& call, auto handle) { releaseObject(call, handle); };
    hook<CLCHECK_ENTRY(clRetainDevice)>(table, retain);
    hook<CLCHECK_ENTRY(clRetainContext)>(table, retain);
    hook<CLCHECK_ENTRY(clRetainCommandQueue)>(table, retain);
    hook<CLCHECK_ENTRY(clRetainMemObject)>(table, retain);
    hook<CLCHECK_ENTRY(clRetainSampler)>(table, retain);
    hook<CLCHECK_ENTRY(clRetainProgram)>(table, retain);
    hook<CLCHECK_ENTRY(clRetainKernel)>(table, retain);
    hook<CLCHECK_ENTRY(clRetainEvent)>(table, retain);
    hook<CLCHECK_ENTRY(clReleaseDevice)>(table, release);
    hook<CLCHECK_ENTRY(clReleaseContext)>(table, release);
    hook<CLCHECK_ENTRY(clReleaseCommandQueue)>(table, release);
    hook<CLCHECK_ENTRY(clReleaseMemObject)>(table, release);
    hook<CLCHECK_ENTRY(clReleaseSampler)>(table, release);
    hook<CLCHECK_ENTRY(clReleaseProgram)>(table, release);
    hook<CLCHECK_ENTRY(clReleaseKernel)>(table, release);
    hook<CLCHECK_ENTRY(clReleaseEvent)>(table, release);
}

void followQueue(Call& call, cl_context context, cl_command_queue_properties properties) {
    call.onSuccess = [site = call.site()](void* queue) { followNewQueue(static_cast<cl_command_queue>(queue), site); };
    call.onFailure = [=](Diagnosis& diagnosis, void*) {
        host::diagnoseQueue(diagnosis, properties, limitsOf(context));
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

void hookContextsAndQueues(Dispatch& table) {
    hook<CLCHECK_ENTRY(clCreateContext)>(
        table, [](Call& call, auto, cl_uint count, const cl_device_id* devices, auto& notify, void*& data, auto) {
            call.onSuccess = [=](void* context) {
                const Model model;
                for (cl_device_id device : std::span(devices, count)) {
                    model.objects().keepDeviceAlive(model.objects().find(context), device);
                }
            };
            call.onFailure = [=](Diagnosis& diagnosis, void*) {
                host::diagnoseCallback(diagnosis, notify != nullptr, data);
                if (count == 0) {
                    diagnosis.add(CL_INVALID_VALUE, "the count of devices is 0");
                }
            };
            relayContextErrors(notify, data);
        });
    hook<CLCHECK_ENTRY(clCreateContextFromType)>(
        table, [](Call& call, auto, cl_device_type type, auto& notify, void*& data, auto) {
            call.onFailure = [=](Diagnosis& diagnosis, void*) {
                host::diagnoseCallback(diagnosis, notify != nullptr, data);
                host::diagnoseDeviceType(diagnosis, type);
            };
            relayContextErrors(notify, data);
        });
    hook<CLCHECK_ENTRY(clCreateSubDevices)>(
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
    hook<CLCHECK_ENTRY(clCreateCommandQueue)>(table, [](Call& call, cl_context context, auto, auto properties, auto) {
        followQueue(call, context, properties);
    });
    hook<CLCHECK_ENTRY(clCreateCommandQueueWithProperties)>(
        table, [](Call& call, cl_context context, auto, const cl_queue_properties* properties, auto) {
            followQueue(call, context, propertyOf(properties, CL_QUEUE_PROPERTIES, 0));
        });
    hook<CLCHECK_ENTRY(clSetCommandQueueProperty)>(table, [](Call& call, cl_command_queue queue, auto...) {
        call.onSuccess = [queue, function = call.function(), site = call.site()](void*) {
            Model().checker().forgetOutstanding(function, site);
            followQueueProperties(queue);
        };
    });
    hook<CLCHECK_ENTRY(clSetDefaultDeviceCommandQueue)>(table);
    hook<CLCHECK_ENTRY(clSetContextDestructorCallback)>(
        table, [](Call& call, auto&... arguments) { relayDestructor(call, arguments...); });
}

void hookSamplers(Dispatch& table) {
    hook<CLCHECK_ENTRY(clCreateSampler)>(
        table, [](Call& call, auto, cl_bool isNormalized, auto addressing, auto filter, auto) {
            call.onFailure = [=](Diagnosis& diagnosis, void*) {
                host::diagnoseSampler(diagnosis, isNormalized != 0, addressing, filter);
            };
        });
    hook<CLCHECK_ENTRY(clCreateSamplerWithProperties)>(table, [](Call& call, auto, auto properties, auto) {
        call.onFailure = [=](Diagnosis& diagnosis, void*) {
            host::diagnoseSampler(diagnosis, propertyOf(properties, CL_SAMPLER_NORMALIZED_COORDS, CL_TRUE) != 0,
                                  propertyOf(properties, CL_SAMPLER_ADDRESSING_MODE, CL_ADDRESS_CLAMP),
                                  propertyOf(properties, CL_SAMPLER_FILTER_MODE, CL_FILTER_NEAREST));
        };
    });
}

}  // namespace

void hookObjects(Dispatch& table) {
    hookReferences(table);
    hookContextsAndQueues(table);
    hookSamplers(table);
}

}  // namespace clcheck::layer
