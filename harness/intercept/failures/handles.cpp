#include "intercept/failures/handles.hpp"

#include <array>

#include "core/support/text.hpp"
#include "intercept/rules/wording.hpp"

namespace clcheck::host {
namespace {

cl_int statusFor(const Diagnosis& diagnosis, const HandleArgument& argument) {
    const bool isWaitList = argument.isList && argument.type == ObjectType::Event;
    return isWaitList && diagnosis.status() != CL_INVALID_EVENT ? CL_INVALID_EVENT_WAIT_LIST
                                                                : invalidStatusOf(argument.type);
}

void diagnoseCount(Diagnosis& diagnosis, const HandleArgument& list) {
    const cl_int status = list.type == ObjectType::Event ? CL_INVALID_EVENT_WAIT_LIST : CL_INVALID_VALUE;
    if (list.list == nullptr && list.count != 0) {
        diagnosis.add(status, "the count says {}, and the list, argument {}, is null",
                      counted(list.count, nounOf(list.type)), list.position);
    } else if (list.list != nullptr && list.count == 0) {
        diagnosis
            .add(status, "a list of {}s is given as argument {}, and its count is 0", nounOf(list.type), list.position)
            .help = "pass null for an empty list";
    }
}

}  // namespace

cl_int invalidStatusOf(ObjectType type) {
    constexpr std::array statuses{CL_INVALID_DEVICE,     CL_INVALID_CONTEXT, CL_INVALID_COMMAND_QUEUE,
                                  CL_INVALID_MEM_OBJECT, CL_INVALID_SAMPLER, CL_INVALID_PROGRAM,
                                  CL_INVALID_KERNEL,     CL_INVALID_EVENT,   CL_INVALID_KERNEL_ARGS};
    return statuses[static_cast<std::size_t>(type)];
}

void diagnoseHandles(Diagnosis& diagnosis, std::span<const HandleArgument> arguments, const ObjectTable& objects,
                     const FailedCreations& failedCreations) {
    const Object* first = nullptr;
    for (const HandleArgument& argument : arguments) {
        if (argument.isList) {
            diagnoseCount(diagnosis, argument);
        }
        const cl_int status = statusFor(diagnosis, argument);
        const std::string noun = nounOf(argument.type);
        std::size_t index = 0;
        for (const void* handle : argument.handles()) {
            const std::string name = argument.isList
                                         ? fmt::format("{} {} of argument {}", noun, index++, argument.position)
                                         : fmt::format("the {}, argument {},", noun, argument.position);
            const Object* object = objects.find(handle).get();
            // Root devices are not followed, and some calls take null for one.
            if (argument.type == ObjectType::Device && object == nullptr && diagnosis.status() != status) {
                continue;
            }
            if (handle == nullptr || (argument.type == ObjectType::Device && object == nullptr)) {
                Violation& violation = diagnosis.add(status, "{} is {}", name,
                                                     handle == nullptr ? "null" : "no device that the call can use");
                if (const auto failed = failedCreations.find(argument.type); failed != failedCreations.end()) {
                    violation.notes = {{"a call that failed gave no " + noun + " here", failed->second.location()}};
                }
            } else if (object == nullptr) {
                if (diagnosis.status() == status) {
                    diagnosis.add(status, "{} is {}, which no call has returned", name, handle);
                }
            } else if (object->type != argument.type) {
                diagnosis.add(status, "{} is {}", name, withArticle(nounOf(object->type))).notes = {
                    {"it is created here", object->created.location()}};
            } else if (first == nullptr) {
                first = object->context != nullptr ? object : nullptr;
            } else if (object->context != nullptr && object->context != first->context) {
                diagnosis
                    .add(CL_INVALID_CONTEXT, "{} belongs to another context than the {}", name, nounOf(first->type))
                    .notes = {{"it is created here", object->created.location()},
                              {"the " + nounOf(first->type) + " is created here", first->created.location()}};
            }
        }
    }
}

}  // namespace clcheck::host
