#include "intercept/hooks/kernel_arguments.hpp"

#include <cstring>

#include "core/support/text.hpp"
#include "intercept/hooks/driver_facts.hpp"
#include "intercept/hooks/host_types.hpp"
#include "intercept/layer/settings.hpp"
#include "intercept/rules/lifetime_rules.hpp"
#include "intercept/shared/allocations.hpp"

namespace clcheck::layer {
namespace {

host::KernelArgument* argumentOf(const Model& model, cl_kernel handle, cl_uint index) {
    auto* kernel = model.objects().detailsOf<host::Kernel>(handle);
    return kernel != nullptr && index < kernel->arguments.size() ? &kernel->arguments[index] : nullptr;
}

const void* asHandle(std::size_t size, const void* value) {
    const void* handle = nullptr;
    if (size == sizeof handle && value != nullptr) {
        std::memcpy(&handle, value, sizeof handle);
    }
    return handle;
}

/// The object whose handle the value is, if any.
host::ObjectPointer objectIn(const Model& model, std::size_t size, const void* value) {
    const void* handle = asHandle(size, value);
    return handle == nullptr ? nullptr : model.objects().find(handle);
}

bool isMemoryOrSampler(const host::ObjectPointer& object) {
    return object && (object->type == host::ObjectType::Memory || object->type == host::ObjectType::Sampler);
}

/// A number or a pointer of the host's can happen to equal an old handle.
bool takesHandle(const std::optional<host::KernelFacts>& facts, std::size_t index) {
    const Parameter* parameter = facts ? facts->parameter(index) : nullptr;
    return parameter != nullptr && parameter->kind != ParameterKind::Value;
}

std::shared_ptr<const host::ArgumentValue> valueOf(host::CallSite site, std::size_t size, const void* value,
                                                   host::PointerSetter setter = nullptr,
                                                   std::shared_ptr<const HostData> origin = nullptr) {
    const auto* bytes = static_cast<const std::byte*>(value);
    return std::make_shared<host::ArgumentValue>(
        host::ArgumentValue{site, size, {bytes, bytes + (bytes == nullptr ? 0 : size)}, setter, std::move(origin)});
}

/// A driver follows what it is given for a memory object, and crashes if that is a number.
void announceIfFatal(Call& call, cl_kernel handle, cl_uint index, const void* number) {
    const Model model;
    const auto* kernel = model.objects().detailsOf<host::Kernel>(handle);
    if (kernel == nullptr || !settings().session.checks.has(Rule::FailedCall)) {
        return;
    }
    Diagnosis diagnosis(CL_SUCCESS);
    diagnosis
        .add(CL_INVALID_MEM_OBJECT, "argument {} of `{}` is given the number {}, which is no handle of a memory object",
             index, kernel->name, grouped(host::addressOf(number)))
        .help =
        "a driver crashes on that if the parameter is a pointer or an image; are the arguments' numbers mixed up?";
    Finding finding = diagnosis.findingIfFatal(call.function(), call.site().location());
    finding.severity = Severity::Error;
    HostRecord& record =
        model->log.add({.finding = std::move(finding), .standing = HostRecord::Standing::Ignored, .isLastWords = true});
    call.afterDriver([&record](cl_int) { Model()->log.withdraw(record); });
}

}  // namespace

void setArgument(Call& call, cl_kernel kernel, cl_uint index, std::size_t size, const void* value) {
    call.setSubject(host::addressOf(kernel) + index);
    std::optional<host::Object> stale;
    const host::CallSite site = call.site();
    bool isNewValue = false;
    if (const Model model; const auto object = objectIn(model, size, value)) {
        stale = isMemoryOrSampler(object) && !object->mayBeUsed() ? std::optional(object->lifetime()) : std::nullopt;
    } else if (const host::KernelArgument* argument = argumentOf(model, kernel, index)) {
        isNewValue = value != nullptr && !(argument->value && argument->value->site == site);
    }
    auto origin = isNewValue ? lookAtArgument(site, index, size, value) : nullptr;
    if (const void* number = origin ? asHandle(size, value) : nullptr) {
        announceIfFatal(call, kernel, index, number);
    }
    const bool isNumber = stale && !takesHandle(factsOf(kernel), index);
    if (stale && !isNumber) {
        call.reportStale(*stale, useAfterRelease(*stale, call.function(), call.site()));
    }
    call.onSuccess = [=, origin = std::move(origin)](void*) {
        const Model model;
        if (host::KernelArgument* argument = argumentOf(model, kernel, index)) {
            host::ObjectPointer object = isNumber ? nullptr : objectIn(model, size, value);
            *argument = {valueOf(site, size, value, nullptr, origin),
                         isMemoryOrSampler(object) ? std::move(object) : nullptr};
        }
    };
    call.onFailure = [=, &call](Diagnosis& diagnosis, void*) {
        const auto facts = factsOf(kernel);
        const Model model;
        if (facts) {
            diagnoseArgument(diagnosis, *facts, index, size, value, objectIn(model, size, value).get());
        }
        if (host::KernelArgument* argument = argumentOf(model, kernel, index)) {
            argument->refused = call.site();
        }
    };
}

void setSharedArgument(Call& call, host::PointerSetter setter, cl_kernel kernel, cl_uint index, const void* pointer) {
    call.onSuccess = [=, site = call.site()](void*) {
        const auto allocation = allocations().find(pointer);
        const Model model;
        // The model knows a block by its start. So it does one that the driver has got back, until the heap hands out
        // that address.
        const void* start = allocation ? reinterpret_cast<const void*>(allocation->block.address)
                                       : (model.blocks().blockAt(host::addressOf(pointer)) ? nullptr : pointer);
        if (host::KernelArgument* argument = argumentOf(model, kernel, index)) {
            *argument = {valueOf(site, sizeof pointer, &pointer, setter),
                         model.objects().find(start, host::ObjectType::SharedVirtual)};
        }
    };
}

void checkArgumentLifetimes(Call& call, cl_kernel handle) {
    std::map<std::size_t, host::Object> stale;
    if (const Model model; const auto* kernel = model.objects().detailsOf<host::Kernel>(handle)) {
        for (std::size_t index = 0; index < kernel->arguments.size(); ++index) {
            if (const auto& object = kernel->arguments[index].object; object && !object->mayBeUsed()) {
                stale.emplace(index, object->lifetime());
            }
        }
    }
    const auto facts = stale.empty() ? std::nullopt : factsOf(handle);
    for (const auto& [index, object] : stale) {
        call.reportStale(object,
                         releasedArgument(object, facts->kernel.name, facts->parameterName(index), call.site()));
    }
}

}  // namespace clcheck::layer
