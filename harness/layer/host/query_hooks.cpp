// Queries, which can hand out handles and tell the host that a command is over.

#include "host/failures/creations.hpp"
#include "layer/host/observe.hpp"
#include "support/text.hpp"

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

void learnOfEnd(Call& call, cl_event event) {
    if (const auto command = detailsOf<host::CommandPointer>(event); command && !(*command)->clock.isComplete()) {
        const host::CallSite site = call.site();
        Model().checker().wait((*command)->clock, site);
    }
}

/// `ask(size)` repeats the query for its size alone.
template <typename Ask>
void explainRoom(Call& call, std::size_t room, const void* value, const Ask& ask) {
    call.onFailure = [=](host::Diagnosis& diagnosis, void*) {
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

void observeEventQueries(Dispatch& table) {
    observe<CLCHECK_ENTRY(clGetEventInfo)>(
        table, [](Call& call, cl_event event, cl_uint query, size_t room, void* value, auto) {
            lendAnswer(call, query, room, value);
            if (query == CL_EVENT_COMMAND_EXECUTION_STATUS && value != nullptr) {
                call.onSuccess = [&call, event, value](void*) {
                    if (*static_cast<const cl_int*>(value) <= CL_COMPLETE) {
                        learnOfEnd(call, event);
                    }
                };
            }
        });
    observe<CLCHECK_ENTRY(clGetEventProfilingInfo)>(table, [](Call& call, cl_event event, auto...) {
        call.onSuccess = [&call, event](void*) { learnOfEnd(call, event); };
        call.onFailure = [event](host::Diagnosis& diagnosis, void*) {
            const auto command = detailsOf<host::CommandPointer>(event);
            if (command && diagnosis.status() == CL_PROFILING_INFO_NOT_AVAILABLE && (*command)->tick.isComplete()) {
                diagnosis.add(diagnosis.status(), "the event is of no queue with CL_QUEUE_PROFILING_ENABLE");
            }
        };
    });
}

}  // namespace

void observeQueries(Dispatch& table) {
    observe<CLCHECK_ENTRY(clGetDeviceIDs)>(table, [](Call& call, auto, cl_device_type type, auto...) {
        call.onSuccess = [](void*) {
            const Model model;
            for (HostRecord* search : std::exchange(model->vainSearches, {})) {
                while (search->finding.count != 0) {
                    model->log.withdraw(*search);
                }
            }
        };
        call.onFailure = [&call, type](host::Diagnosis& diagnosis, void*) {
            diagnoseDeviceType(diagnosis, type);
            const host::CallSite site = call.site();
            Model()->failedCreations[host::ObjectType::Device] = site;
        };
    });
    observe<CLCHECK_ENTRY(clGetDeviceInfo)>(table, objectQuery<clGetDeviceInfo>);
    observe<CLCHECK_ENTRY(clGetContextInfo)>(table, objectQuery<clGetContextInfo>);
    observe<CLCHECK_ENTRY(clGetCommandQueueInfo)>(table, objectQuery<clGetCommandQueueInfo>);
    observe<CLCHECK_ENTRY(clGetMemObjectInfo)>(table, objectQuery<clGetMemObjectInfo>);
    observe<CLCHECK_ENTRY(clGetImageInfo)>(table, objectQuery<clGetImageInfo>);
    observe<CLCHECK_ENTRY(clGetSamplerInfo)>(table, objectQuery<clGetSamplerInfo>);
    observe<CLCHECK_ENTRY(clGetProgramInfo)>(table, objectQuery<clGetProgramInfo>);
    observe<CLCHECK_ENTRY(clGetKernelInfo)>(table, objectQuery<clGetKernelInfo>);
    observe<CLCHECK_ENTRY(clGetProgramBuildInfo)>(
        table, [](Call& call, cl_program program, cl_device_id device, cl_uint query, size_t room, void* value, auto) {
            explainRoom(call, room, value, [=](std::size_t* size) {
                return clGetProgramBuildInfo(program, device, query, 0, nullptr, size);
            });
        });
    observe<CLCHECK_ENTRY(clGetKernelWorkGroupInfo)>(table);
    observe<CLCHECK_ENTRY(clGetKernelArgInfo)>(table);
    observe<CLCHECK_ENTRY(clGetKernelSubGroupInfo)>(table);
    observe<CLCHECK_ENTRY(clGetSupportedImageFormats)>(table);
    observe<CLCHECK_ENTRY(clGetPipeInfo)>(table);
    observeEventQueries(table);
}

}  // namespace clcheck::layer
