#pragma once

#include <mutex>

#include "intercept/hooks/intercept.hpp"
#include "intercept/session/edit_plan.hpp"

namespace clcheck::layer {

using fix::CallField;
using fix::CallKind;

/// What the hooks that edit calls share.
struct Editing {
    std::filesystem::path folder;  ///< Empty unless `fix` runs the program.
    fix::EditPlan plan;
    Dispatch below{};  ///< Calls through it count as the program's.

    std::mutex mutex;                           ///< For what follows. No call goes below while it is held.
    std::map<cl_command_queue, int> queues;     ///< With the program's references.
    std::map<cl_mem, int> references;           ///< The program's.
    std::map<cl_mem, std::uint64_t> numbers;    ///< See CallField::Memory.
    std::vector<cl_mem> memory{nullptr};        ///< By number. Null once it is released.
    std::map<void*, std::size_t> mappedBlocks;  ///< Shared memory that is kept mapped between launches.
};

inline Editing& editing() {
    return processWide<Editing>();
}

/// Puts `hook(next, arguments...)` in front of an entry. Hooks capture nothing.
template <auto Entry, typename Hook>
void editEntry(Dispatch& table, Hook /*hook*/) {
    if (table.*Entry != nullptr) {
        table.*Entry = [](auto... arguments) {
            const auto next = editing().below.*Entry;
            return OwnCalls::active() ? next(arguments...) : Hook{}(next, arguments...);
        };
    }
}

/// Empty when the plan has no use for it.
std::string siteOfCall();
/// Records the call if the plan asks for that, and gives its edited fields.
fix::CallFields editedFields(const fix::SeenCall& call);
fix::CallFields editedFields(CallKind kind, const fix::CallFields& fields);

/// 0 for what is no buffer or image of the program's.
std::uint64_t numberOfMemory(cl_mem memory);
/// `otherwise` for the number 0.
cl_mem memoryWithNumber(std::uint64_t number, cl_mem otherwise = nullptr);
/// To its end, at once.
void fillBuffer(cl_command_queue queue, cl_mem buffer, unsigned char byte);
void finishAllQueues();

/// Makes an edited call that enqueues a command, with the waits that the edit adds.
template <typename Enqueue>
auto withWaits(const fix::CallFields& fields, cl_command_queue queue, const Enqueue& enqueue) {
    if (fields[CallField::WaitsBefore] != 0) {
        finishAllQueues();
    }
    const auto result = enqueue();
    if (fields[CallField::WaitsAfter] != 0) {
        editing().below.clFinish(queue);
    }
    return result;
}

void editPrograms(Dispatch& table);
void editKernels(Dispatch& table);
void editMemory(Dispatch& table);
void editTransfers(Dispatch& table);

}  // namespace clcheck::layer
