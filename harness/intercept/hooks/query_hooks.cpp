// Queries, which can hand out handles, and whose answers must not show clcheck.

#include "core/support/text.hpp"
#include "intercept/failures/creations.hpp"
#include "intercept/hooks/event_queries.hpp"
#include "intercept/hooks/hook.hpp"
#include "intercept/objects/binary_sources.hpp"
#include "intercept/objects/own_objects.hpp"
#include "intercept/objects/program_builds.hpp"
#include "intercept/shared/allocations.hpp"

namespace clcheck::layer {
namespace {

bool answersWithHandles(cl_uint query) {
    switch (query) {
        case CL_DEVICE_PARENT_DEVICE:
        case CL_CONTEXT_DEVICES:
        case CL_QUEUE_CONTEXT:
        case CL_QUEUE_DEVICE:
        case CL_QUEUE_DEVICE_DEFAULT:
        case CL_MEM_CONTEXT:
        case CL_MEM_ASSOCIATED_MEMOBJECT:
        case CL_IMAGE_BUFFER:
        case CL_SAMPLER_CONTEXT:
        case CL_PROGRAM_CONTEXT:
        case CL_PROGRAM_DEVICES:
        case CL_KERNEL_CONTEXT:
        case CL_KERNEL_PROGRAM:
        case CL_EVENT_COMMAND_QUEUE:
        case CL_EVENT_CONTEXT:
            return true;
        default:
            return false;
    }
}

void lendAnswer(Call& call, cl_uint query, std::size_t room, void* value) {
    if (value != nullptr && answersWithHandles(query)) {
        call.onSuccess = [handles = static_cast<void**>(value), room](void*) {
            const Model model;
            for (const void* handle : std::span(handles, std::min<std::size_t>(room / sizeof(void*), 64))) {
                model.objects().lend(handle);
            }
        };
    }
}

/// `ask(size)` repeats the query for its size alone.
template <typename Ask>
void explainRoom(Call& call, std::size_t room, const void* value, const Ask& ask) {
    call.onFailure = [=](Diagnosis& diagnosis, void*) {
        std::size_t size = 0;
        if (diagnosis.status() == CL_INVALID_VALUE && value != nullptr && ask(&size) == CL_SUCCESS && size > room) {
            diagnosis
                .add(CL_INVALID_VALUE, "the answer has {}, and there is room for {}", counted(size, "byte"),
                     grouped(room))
                .help = "ask for its size first, with a null pointer";
        }
    };
}

template <auto Function>
constexpr auto objectQuery = [](Call& call, auto handle, cl_uint query, std::size_t room, void* value, auto) {
    lendAnswer(call, query, room, value);
    explainRoom(call, room, value, [=](std::size_t* size) { return Function(handle, query, 0, nullptr, size); });
};

void hookEventQueries(Dispatch& table) {
    hook<CLCHECK_ENTRY(clGetEventInfo)>(
        table, [](Call& call, cl_event event, cl_uint query, size_t room, void* value, auto size) {
            objectQuery<clGetEventInfo>(call, event, query, room, value, size);
            if (query == CL_EVENT_COMMAND_EXECUTION_STATUS && value != nullptr) {
                call.onSuccess = [&call, event, value](void*) {
                    followStatusQuery(call, event, *static_cast<cl_int*>(value));
                };
            }
        });
    hook<CLCHECK_ENTRY(clGetEventProfilingInfo)>(table, [](Call& call, cl_event event, auto...) {
        call.onSuccess = [event](void*) { followProfilingQuery(event); };
        call.onFailure = [event](Diagnosis& diagnosis, void*) {
            const auto command = detailsOf<host::CommandPointer>(event);
            if (const Model model;
                command && diagnosis.status() == CL_PROFILING_INFO_NOT_AVAILABLE && (*command)->tick.isComplete()) {
                diagnosis.add(diagnosis.status(), "the event is of no queue with CL_QUEUE_PROFILING_ENABLE");
            }
        };
    });
}

void hookQueriesThatShowClcheck(Dispatch& table) {
    hook<CLCHECK_ENTRY(clGetDeviceInfo)>(
        table, [](Call& call, cl_device_id device, cl_uint query, size_t room, void* value, size_t* size) {
            objectQuery<clGetDeviceInfo>(call, device, query, room, value, size);
            if (query == CL_DRIVER_VERSION && answerDriverVersion(device, room, value, size)) {
                call.answer(CL_SUCCESS);
            }
        });
    hook<CLCHECK_ENTRY(clGetContextInfo)>(table, [](Call& call, cl_context context, cl_uint query, auto... answer) {
        objectQuery<clGetContextInfo>(call, context, query, answer...);
        if (query == CL_CONTEXT_REFERENCE_COUNT) {
            allocations().releaseHeld(context);
            releaseOwnObjects();
        }
    });
    hook<CLCHECK_ENTRY(clGetCommandQueueInfo)>(table,
                                               [](Call& call, cl_command_queue queue, cl_uint query, auto... answer) {
                                                   objectQuery<clGetCommandQueueInfo>(call, queue, query, answer...);
                                                   if (query == CL_QUEUE_REFERENCE_COUNT) {
                                                       releaseOwnObjects();
                                                   }
                                               });
}

}  // namespace

void hookQueries(Dispatch& table) {
    hook<CLCHECK_ENTRY(clGetDeviceIDs)>(table, [](Call& call, auto, cl_device_type type, auto...) {
        call.onSuccess = [](void*) {
            const Model model;
            for (HostRecord* search : std::exchange(model->vainSearches, {})) {
                while (search->finding.count != 0) {
                    model->log.withdraw(*search);
                }
            }
        };
        call.onFailure = [&call, type](Diagnosis& diagnosis, void*) {
            host::diagnoseDeviceType(diagnosis, type);
            const host::CallSite site = call.site();
            Model()->failedCreations[host::ObjectType::Device] = site;
        };
    });
    hook<CLCHECK_ENTRY(clGetMemObjectInfo)>(table, objectQuery<clGetMemObjectInfo>);
    hook<CLCHECK_ENTRY(clGetImageInfo)>(table, objectQuery<clGetImageInfo>);
    hook<CLCHECK_ENTRY(clGetSamplerInfo)>(table, objectQuery<clGetSamplerInfo>);
    hook<CLCHECK_ENTRY(clGetProgramInfo)>(
        table, [](Call& call, cl_program program, cl_uint query, size_t room, void* value, auto size) {
            objectQuery<clGetProgramInfo>(call, program, query, room, value, size);
            if (query == CL_PROGRAM_BINARIES && value != nullptr) {
                call.onSuccess = [=](void*) {
                    if (const auto record = attachmentOf<ProgramRecord>(program)) {
                        rememberBinaries(program, *record, static_cast<const char* const*>(value));
                    }
                };
            }
        });
    hook<CLCHECK_ENTRY(clGetPlatformInfo)>(table, objectQuery<clGetPlatformInfo>);
    hook<CLCHECK_ENTRY(clGetKernelInfo)>(table, objectQuery<clGetKernelInfo>);
    hook<CLCHECK_ENTRY(clGetProgramBuildInfo)>(
        table, [](Call& call, cl_program program, cl_device_id device, cl_uint query, size_t room, void* value, auto) {
            explainRoom(call, room, value, [=](std::size_t* size) {
                return clGetProgramBuildInfo(program, device, query, 0, nullptr, size);
            });
        });
    hook<CLCHECK_ENTRY(clGetKernelWorkGroupInfo)>(table);
    hook<CLCHECK_ENTRY(clGetKernelArgInfo)>(table);
    hook<CLCHECK_ENTRY(clGetKernelSubGroupInfo)>(table);
    hook<CLCHECK_ENTRY(clGetSupportedImageFormats)>(table);
    hook<CLCHECK_ENTRY(clGetPipeInfo)>(table);
    hookEventQueries(table);
    hookQueriesThatShowClcheck(table);
}

}  // namespace clcheck::layer
