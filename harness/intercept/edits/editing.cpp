#include "intercept/edits/editing.hpp"

#include "intercept/edits/edit_hooks.hpp"
#include "intercept/process/call_stack.hpp"
#include "intercept/session/session.hpp"

namespace clcheck::layer {
namespace {

void countQueue(cl_command_queue queue, int change) {
    const std::lock_guard lock(editing().mutex);
    editing().queues[queue] += change;
    if (queue == nullptr || editing().queues[queue] <= 0) {
        editing().queues.erase(queue);
    }
}

void followQueues(Dispatch& table) {
    const auto create = [](auto next, auto... arguments) {
        cl_command_queue queue = next(arguments...);
        countQueue(queue, 1);
        return queue;
    };
    editEntry<&Dispatch::clCreateCommandQueue>(table, create);
    editEntry<&Dispatch::clCreateCommandQueueWithProperties>(table, create);
    editEntry<&Dispatch::clRetainCommandQueue>(table, [](auto next, cl_command_queue queue) {
        countQueue(queue, 1);
        return next(queue);
    });
    editEntry<&Dispatch::clReleaseCommandQueue>(table, [](auto next, cl_command_queue queue) {
        countQueue(queue, -1);
        return next(queue);
    });
}

}  // namespace

void joinEdits() {
    if (const std::string folder = inheritedVariable(fix::editFolderVariable); !folder.empty()) {
        editing().plan = fix::readPlan(folder);
        editing().folder = folder;
    }
}

bool wantsChecks() {
    return editing().folder.empty() || editing().plan.checks;
}

void installEdits(Dispatch& table) {
    if (editing().folder.empty()) {
        return;
    }
    editing().below = table;
    for (const auto editPart : {followQueues, editPrograms, editKernels, editMemory, editTransfers}) {
        editPart(table);
    }
}

std::string siteOfCall() {
    const fix::EditPlan& plan = editing().plan;
    const bool isWanted = plan.records || !plan.calls.empty() || !plan.arguments.empty();
    return isWanted ? currentCallSite().location().file : "";
}

fix::CallFields editedFields(const fix::SeenCall& call) {
    if (editing().plan.records) {
        contained([&] { logCall(editing().folder, call); });
    }
    fix::CallFields fields = call.fields;
    for (const fix::CallEdit& edit : editing().plan.calls) {
        fields = edit.sites.contains({call.kind, call.site}) ? applied(edit.formulas, fields) : fields;
    }
    return fields;
}

fix::CallFields editedFields(CallKind kind, const fix::CallFields& fields) {
    return editedFields({.kind = kind, .site = siteOfCall(), .fields = fields});
}

std::uint64_t numberOfMemory(cl_mem memory) {
    const std::lock_guard lock(editing().mutex);
    const auto known = editing().numbers.find(memory);
    return known == editing().numbers.end() ? 0 : known->second;
}

cl_mem memoryWithNumber(std::uint64_t number, cl_mem otherwise) {
    const std::lock_guard lock(editing().mutex);
    if (number == 0) {
        return otherwise;
    }
    return number < editing().memory.size() ? editing().memory[number] : nullptr;
}

void fillBuffer(cl_command_queue queue, cl_mem buffer, unsigned char byte) {
    const Dispatch& below = editing().below;
    std::size_t size = 0;
    if (buffer != nullptr && below.clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof size, &size, nullptr) == CL_SUCCESS) {
        below.clFinish(queue);
        below.clEnqueueFillBuffer(queue, buffer, &byte, 1, 0, size, 0, nullptr, nullptr);
        below.clFinish(queue);
    }
}

void finishAllQueues() {
    std::unique_lock lock(editing().mutex);
    const auto queues = editing().queues;
    lock.unlock();
    for (const auto& [queue, references] : queues) {
        editing().below.clFinish(queue);
    }
}

}  // namespace clcheck::layer
