// glibc puts two words in front of each block: the size of the chunk before it, if that is free, and the size of its
// own chunk with three flags. These are the tests by which its own `free` recognises a chunk in use.

#include "intercept/heap/glibc_chunk.hpp"

#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <optional>

namespace clcheck::heap {
namespace {

constexpr std::size_t word = sizeof(std::size_t);
constexpr std::size_t smallestChunk = 4 * word;
constexpr std::size_t smallestPage = 4096;
/// From rounding, and from a remainder that is too small to be split off.
constexpr std::size_t mostPadding = 2 * smallestChunk;

struct Header {
    std::size_t previousSize;
    std::size_t sizeAndFlags;

    [[nodiscard]] std::size_t size() const { return sizeAndFlags & ~std::size_t{7}; }
    [[nodiscard]] bool isPreviousInUse() const { return (sizeAndFlags & 1) != 0; }
    [[nodiscard]] bool isMapped() const { return (sizeAndFlags & 2) != 0; }
};

/// The kernel reads the signal set before it rejects the request. Unlike msync, this also knows protected pages.
bool isReadable(std::uintptr_t address) {
    constexpr std::size_t kernelSetBytes = 8;
    const int errnoBefore = errno;
    const bool faults = syscall(SYS_rt_sigprocmask, -1, address, nullptr, kernelSetBytes) != 0 && errno == EFAULT;
    errno = errnoBefore;
    return address != 0 && !faults;
}

/// Headers are aligned to their size, so each lies in one page. Other threads change those of the neighbours.
std::optional<Header> headerAt(std::uintptr_t chunk, std::uintptr_t readable) {
    if (chunk % sizeof(Header) != 0 || (chunk / smallestPage != readable / smallestPage && !isReadable(chunk))) {
        return std::nullopt;
    }
    const auto* words = reinterpret_cast<const std::size_t*>(chunk);
    return Header{__atomic_load_n(words, __ATOMIC_RELAXED), __atomic_load_n(words + 1, __ATOMIC_RELAXED)};
}

/// A freed chunk that is joined to its neighbours leaves its header behind, inside whatever is allocated there next.
Chunk::State stateAmongNeighbours(std::uintptr_t chunk, const Header& own) {
    if (!own.isPreviousInUse()) {
        const auto previous = headerAt(chunk - own.previousSize, chunk);
        if (!previous || previous->size() != own.previousSize) {
            return Chunk::State::Freed;
        }
    }
    const auto next = headerAt(chunk + own.size(), chunk);
    if (!next) {
        return Chunk::State::Freed;
    }
    const auto isSize = [](std::size_t size) { return size != 0 && size % sizeof(Header) == 0; };
    if (next->isPreviousInUse()) {
        return isSize(next->size()) && !next->isMapped() ? Chunk::State::InUse : Chunk::State::Overrun;
    }
    const bool followsFreeChunk = isSize(next->size()) && isSize(next->previousSize) &&
                                  next->previousSize >= own.size() && next->previousSize <= chunk + own.size() &&
                                  headerAt(chunk + own.size() - next->previousSize, chunk);
    return followsFreeChunk ? Chunk::State::Freed : Chunk::State::Overrun;
}

Chunk lookAt(const Block& block, std::uintptr_t inside) {
    const std::uintptr_t chunk = block.begin - sizeof(Header);
    const auto own = headerAt(chunk, inside);
    // A chunk in the heap also has the first word of the next header.
    const std::size_t overhead = own && own->isMapped() ? sizeof(Header) : word;
    if (!own || own->size() < block.size + overhead) {
        return {};
    }
    const std::size_t slack = own->size() - overhead - block.size;
    if (!own->isMapped()) {
        return slack < mostPadding ? Chunk{stateAmongNeighbours(chunk, *own), slack} : Chunk{};
    }
    const bool fillsPages = (chunk - own->previousSize) % smallestPage == 0 && own->previousSize <= chunk &&
                            (chunk + own->size()) % smallestPage == 0;
    return fillsPages ? Chunk{Chunk::State::InUse, slack, slack >= getpagesize() + mostPadding} : Chunk{};
}

}  // namespace

Chunk chunkOf(const Block& block, std::uintptr_t inside) {
    const Chunk chunk = lookAt(block, inside);
    // Another thread may have been in the middle of changing the chunk before.
    return chunk.state == Chunk::State::Freed ? lookAt(block, inside) : chunk;
}

}  // namespace clcheck::heap
