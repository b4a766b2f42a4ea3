// Preloaded into the program, this passes every allocation on to the allocator that it would have reached anyway. Only
// if that is glibc's does it note the blocks: a sanitizer or another allocator has ways in that go past these
// functions. Those are reached by tail calls, so that the stacks which they record are the program's own. It uses
// nothing of the C++ library, which a C program has not loaded.

#include <dlfcn.h>
#include <malloc.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cstdlib>

#include "intercept/heap/block_table.hpp"
#include "intercept/heap/tracking.hpp"

namespace clcheck::heap {
namespace {

/// glibc has most functions under a second name, by which a program's own `malloc` can reach them.
enum Names { Standard, Internal };

struct NextAllocator : Allocator {
    decltype(&calloc) allocateZeroed;
    decltype(&memalign) allocateAligned;
    decltype(&valloc) allocateAtPage;
    decltype(&pvalloc) allocatePages;
    decltype(&aligned_alloc) allocateAlignedC11;
    decltype(&posix_memalign) allocateAlignedPosix;
};

std::array<NextAllocator, 2> nextAllocators;
bool isGlibc;

void lookUp(Names names) {
    const auto find = [&]<typename Function>(Function& function, const char* name, const char* internal = nullptr) {
        void* symbol = dlsym(RTLD_NEXT, names == Internal && internal != nullptr ? internal : name);
        function = reinterpret_cast<Function>(symbol);
    };
    NextAllocator& allocator = nextAllocators[names];
    find(allocator.allocate, "malloc", "__libc_malloc");
    find(allocator.allocateZeroed, "calloc", "__libc_calloc");
    find(allocator.reallocate, "realloc", "__libc_realloc");
    find(allocator.release, "free", "__libc_free");
    find(allocator.allocateAligned, "memalign", "__libc_memalign");
    find(allocator.allocateAtPage, "valloc", "__libc_valloc");
    find(allocator.allocatePages, "pvalloc", "__libc_pvalloc");
    find(allocator.allocateAlignedC11, "aligned_alloc");
    find(allocator.allocateAlignedPosix, "posix_memalign");
    find(allocator.usableSize, "malloc_usable_size");
}

std::atomic<bool> isReady;

/// Not inlined, since variables whose address is taken would cost its callers their tail calls.
[[gnu::noinline]] bool getReady() {
    static std::atomic<bool> isLookedUp;
    if (!isLookedUp.exchange(true)) {
        lookUp(Standard);
        lookUp(Internal);
        // Some allocators define glibc's own names too.
        Dl_info allocator{};
        Dl_info glibc{};
        isGlibc = dladdr(reinterpret_cast<void*>(nextAllocators[Standard].allocate), &allocator) != 0 &&
                  dladdr(dlsym(RTLD_NEXT, "gnu_get_libc_version"), &glibc) != 0 &&
                  allocator.dli_fbase == glibc.dli_fbase;
        isReady = true;
    }
    return isReady;
}

/// Null while it is being looked up, which may itself allocate. That is over before the process has a second thread.
const NextAllocator* next(Names names) {
    return isReady.load(std::memory_order_acquire) || getReady() ? &nextAllocators[names] : nullptr;
}

alignas(std::max_align_t) std::array<std::byte, 4096> earlyMemory;

void* allocateEarly(std::size_t size) {
    static std::size_t used;
    const std::size_t begin = used;
    used += (size / alignof(std::max_align_t) + 1) * alignof(std::max_align_t);
    return used <= earlyMemory.size() ? &earlyMemory[begin] : nullptr;
}

/// `size` is what the program may use of the result.
template <auto Function, typename... Arguments>
void* allocateWith(Names names, std::size_t size, Arguments... arguments) {
    const NextAllocator* allocator = next(names);
    if (allocator == nullptr) {
        return allocateEarly(size);
    }
    if (!isGlibc) {
        return (allocator->*Function)(arguments...);
    }
    return noted((allocator->*Function)(arguments...), size);
}

void* reallocateWith(Names names, void* pointer, std::size_t size) {
    const NextAllocator* allocator = next(names);
    if (allocator == nullptr) {
        return nullptr;
    }
    return isGlibc ? reallocate(*allocator, pointer, size) : allocator->reallocate(pointer, size);
}

void releaseWith(Names names, void* pointer) {
    const NextAllocator* allocator = next(names);
    const auto offset = reinterpret_cast<std::uintptr_t>(pointer) - reinterpret_cast<std::uintptr_t>(&earlyMemory);
    if (allocator != nullptr && offset >= earlyMemory.size()) {
        isGlibc ? release(*allocator, pointer) : allocator->release(pointer);
    }
}

std::size_t inWholePages(std::size_t size) {
    const std::size_t page = getpagesize();
    return (size + page - 1) / page * page;
}

}  // namespace
}  // namespace clcheck::heap

using namespace clcheck::heap;

#pragma GCC visibility push(default)
// NOLINTBEGIN(readability-identifier-naming,readability-inconsistent-declaration-parameter-name): the C library's.
extern "C" {

void* malloc(std::size_t size) noexcept {
    return allocateWith<&NextAllocator::allocate>(Standard, size, size);
}

void* __libc_malloc(std::size_t size) noexcept {
    return allocateWith<&NextAllocator::allocate>(Internal, size, size);
}

void* calloc(std::size_t count, std::size_t size) noexcept {
    return allocateWith<&NextAllocator::allocateZeroed>(Standard, count * size, count, size);
}

void* __libc_calloc(std::size_t count, std::size_t size) noexcept {
    return allocateWith<&NextAllocator::allocateZeroed>(Internal, count * size, count, size);
}

void* realloc(void* pointer, std::size_t size) noexcept {
    return reallocateWith(Standard, pointer, size);
}

void* __libc_realloc(void* pointer, std::size_t size) noexcept {
    return reallocateWith(Internal, pointer, size);
}

void free(void* pointer) noexcept {
    releaseWith(Standard, pointer);
}

void __libc_free(void* pointer) noexcept {
    releaseWith(Internal, pointer);
}

void* memalign(std::size_t alignment, std::size_t size) noexcept {
    return allocateWith<&NextAllocator::allocateAligned>(Standard, size, alignment, size);
}

void* __libc_memalign(std::size_t alignment, std::size_t size) noexcept {
    return allocateWith<&NextAllocator::allocateAligned>(Internal, size, alignment, size);
}

void* valloc(std::size_t size) noexcept {
    return allocateWith<&NextAllocator::allocateAtPage>(Standard, size, size);
}

void* __libc_valloc(std::size_t size) noexcept {
    return allocateWith<&NextAllocator::allocateAtPage>(Internal, size, size);
}

void* pvalloc(std::size_t size) noexcept {
    return allocateWith<&NextAllocator::allocatePages>(Standard, inWholePages(size), size);
}

void* __libc_pvalloc(std::size_t size) noexcept {
    return allocateWith<&NextAllocator::allocatePages>(Internal, inWholePages(size), size);
}

void* aligned_alloc(std::size_t alignment, std::size_t size) noexcept {
    return allocateWith<&NextAllocator::allocateAlignedC11>(Standard, size, alignment, size);
}

int posix_memalign(void** pointer, std::size_t alignment, std::size_t size) noexcept {
    const auto allocate = next(Standard)->allocateAlignedPosix;
    if (!isGlibc) {
        return allocate(pointer, alignment, size);
    }
    const int failure = allocate(pointer, alignment, size);
    noted(failure == 0 ? *pointer : nullptr, size);
    return failure;
}

std::size_t malloc_usable_size(void* pointer) noexcept {
    const NextAllocator& allocator = *next(Standard);
    return isGlibc ? grantUsableSize(allocator, pointer) : allocator.usableSize(pointer);
}

extern const Hook clcheckHeapHook;
const Hook clcheckHeapHook{findLiveBlock, markBlock, setOnFree};
}
// NOLINTEND(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
#pragma GCC visibility pop
