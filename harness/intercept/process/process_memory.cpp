#include "intercept/process/process_memory.hpp"

#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>
#include <limits>

#include "intercept/layer/settings.hpp"
#include "intercept/process/call_stack.hpp"
#include "intercept/process/loaded_modules.hpp"
#include "intercept/process/sanitizer_heap.hpp"

namespace clcheck::layer {
namespace {

constexpr std::size_t endlessSlack = std::numeric_limits<std::size_t>::max();

/// A program with an allocator of its own does not come through the hook.
bool isInCharge(const heap::Hook& hook) {
    void* volatile probe = std::malloc(1);
    const std::size_t address = host::addressOf(probe);
    const bool isSeen = hook.find(address).begin == address;
    std::free(probe);
    return isSeen && hook.find(address).size != 1;
}

}  // namespace

ProcessMemory::ProcessMemory(bool (*onFree)(std::uintptr_t), std::function<void(Finding)> report)
    : hook_(static_cast<const heap::Hook*>(dlsym(RTLD_DEFAULT, heap::hookSymbol))), report_(std::move(report)) {
    if (hook_ != nullptr && isInCharge(*hook_)) {
        hook_->setOnFree(onFree);
    } else {
        hook_ = nullptr;
    }
}

heap::LiveBlock ProcessMemory::heapBlockAt(std::size_t address) const {
    return hook_ == nullptr ? heap::LiveBlock{} : hook_->find(address);
}

std::optional<host::HostBlock> ProcessMemory::blockAt(std::size_t address) {
    if (const heap::LiveBlock block = heapBlockAt(address); block.begin != 0 && block.mark != heap::Mark::Lingering) {
        return host::HostBlock{.span = {block.begin, block.begin + block.size},
                               .slack = block.isGuess ? endlessSlack : block.slack,
                               .mayOwnSlack = block.mayOwnSlack};
    }
    auto object = staticObjectAt(address);
    return object || hook_ != nullptr ? object : foreignBlockAt(address);
}

std::optional<host::HostBlock> ProcessMemory::foreignBlockAt(std::size_t address) {
    const CheckSet& checks = settings().session.checks;
    if (!(checks.has(Rule::HostOverrun) || checks.has(Rule::FreedInUse)) || address == 0 || isInModule(address) ||
        endOfCallersFrame(address)) {
        return std::nullopt;
    }
    if (const auto span = sanitizerBlockAt(address)) {
        return host::HostBlock{.span = *span, .slack = endlessSlack};
    }
    // Other allocators tell only rounded sizes, and may crash when they are asked about memory that is not theirs.
    if (!hasSanitizerHeap()) {
        reportLoss(Kind::HostMemory,
                   "transfers are not checked against the size and the lifetime of heap blocks, because the program's "
                   "allocations do not go through clcheck to the C library's allocator");
    }
    return std::nullopt;
}

void ProcessMemory::reportLoss(const Selector& lost, const std::string& message) {
    if (settings().session.checks.has(lost) && reportedLosses_.insert(nameOf(lost)).second) {
        Finding finding = findingOf(Rule::UncheckedKind, {}, message,
                                    "to have this checked, also run the program with the C library's allocator");
        finding.object = nameOf(lost);
        finding.parties = {finding.object};
        report_(std::move(finding));
    }
}

std::optional<std::size_t> ProcessMemory::frameEndAbove(std::size_t address) {
    return endOfCallersFrame(address);
}

bool ProcessMemory::isReadable(Span span) {
    const std::size_t first = span.begin - span.begin % getpagesize();
    return msync(reinterpret_cast<void*>(first), span.end - first, MS_ASYNC) == 0;
}

bool ProcessMemory::canWatch() {
    if (hook_ == nullptr) {
        reportLoss(Rule::FreedInUse,
                   "whether memory is freed while OpenCL uses it is not checked, because a sanitizer has the heap");
    }
    return hook_ != nullptr;
}

void ProcessMemory::watch(std::size_t block) {
    hook_->mark(block, heap::Mark::Watched);
}

void ProcessMemory::unwatch(std::size_t block, bool isFreed) {
    hook_->mark(block, heap::Mark::None);
    if (isFreed) {
        std::free(reinterpret_cast<void*>(block));
    }
}

void ProcessMemory::reserveHandle(const void* handle) const {
    // A larger block is a pool of the driver's.
    constexpr std::size_t largestObject = 8 << 10;
    const heap::Block block = heapBlockAt(host::addressOf(handle));
    if (block.begin != 0 && block.size <= largestObject && block.mark == heap::Mark::None) {
        hook_->mark(block.begin, heap::Mark::Lingers);
    }
}

bool ProcessMemory::isStillAllocated(const void* handle) const {
    return heapBlockAt(host::addressOf(handle)).mark == heap::Mark::Lingers;
}

}  // namespace clcheck::layer
