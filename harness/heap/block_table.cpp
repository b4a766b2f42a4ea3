// Memory is divided into granules, at four levels. A block goes into the coarsest level whose granule it fills, so no
// two begin in one granule, and the search for the block around an address goes back a few hundred entries at most.

#include "heap/block_table.hpp"

#include <sys/mman.h>

#include <array>
#include <atomic>
#include <cerrno>

namespace clcheck::heap {
namespace {

constexpr unsigned addressBits = 48;
constexpr unsigned zoneBits = 30;
constexpr unsigned alignmentBits = 4;
constexpr unsigned levelBits = 8;
constexpr unsigned markBits = 2;

/// An entry holds a block's size, its place in the granule and its mark; or 0.
template <typename Entry, unsigned GranuleBits>
struct Level {
    static constexpr unsigned granuleBits = GranuleBits;
    static constexpr std::size_t sizeLimit = std::size_t{1} << (GranuleBits + levelBits);
    static constexpr std::uintptr_t granule = std::uintptr_t{1} << GranuleBits;
    static constexpr unsigned sizeShift = GranuleBits - alignmentBits + markBits;
    static_assert(sizeShift + GranuleBits + levelBits <= 8 * sizeof(Entry));

    std::atomic_ref<Entry> at(std::uintptr_t address) {
        return std::atomic_ref(entries[(address >> GranuleBits) % entries.size()]);
    }

    void store(const Block& block) {
        const std::uint64_t place = block.begin % granule >> alignmentBits;
        at(block.begin)
            .store(
                block.size == 0 ? 0 : block.size << sizeShift | place << markBits | static_cast<unsigned>(block.mark),
                std::memory_order_relaxed);
    }

    Block load(std::uintptr_t address) {
        const std::uint64_t entry = at(address).load(std::memory_order_relaxed);
        const std::uintptr_t place = (entry >> markBits << alignmentBits) % granule;
        return entry == 0 ? Block{}
                          : Block{address - address % granule + place, entry >> sizeShift,
                                  static_cast<Mark>(entry % (1U << markBits))};
    }

    std::array<Entry, (std::size_t{1} << (zoneBits - GranuleBits))> entries;
};

/// Pages of it cost memory only once they are written. glibc's blocks lie at least 32 bytes apart.
struct Zone {
    Level<std::uint16_t, 5> small;
    Level<std::uint32_t, 13> medium;
    Level<std::uint64_t, 21> large;
    Level<std::uint64_t, 29> huge;
};

std::array<std::atomic<Zone*>, (std::size_t{1} << (addressBits - zoneBits))> zones;

Zone* zoneOf(std::uintptr_t address) {
    return address >> addressBits != 0 ? nullptr : zones[address >> zoneBits].load(std::memory_order_acquire);
}

Zone* createZone(std::uintptr_t address) {
    const int errnoBefore = errno;
    void* memory = address >> addressBits != 0 ? MAP_FAILED
                                               : mmap(nullptr, sizeof(Zone), PROT_READ | PROT_WRITE,
                                                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    Zone* none = nullptr;
    if (memory != MAP_FAILED && !zones[address >> zoneBits].compare_exchange_strong(none, static_cast<Zone*>(memory))) {
        munmap(memory, sizeof(Zone));
    }
    errno = errnoBefore;
    return zoneOf(address);
}

/// `size` chooses the level.
void storeBlock(Zone& zone, std::size_t size, const Block& block) {
    const auto storeIn = [&](auto& level) { return size < level.sizeLimit && (level.store(block), true); };
    storeIn(zone.small) || storeIn(zone.medium) || storeIn(zone.large) || storeIn(zone.huge);
}

template <typename AnyLevel>
Block searchLevel(AnyLevel Zone::*level, std::uintptr_t address) {
    for (std::uintptr_t back = 0; back <= AnyLevel::sizeLimit && back <= address; back += AnyLevel::granule) {
        Zone* zone = zoneOf(address - back);
        const Block block = zone == nullptr ? Block{} : (zone->*level).load(address - back);
        if (block.begin != 0 && block.begin <= address) {
            return address - block.begin < block.size ? block : Block{};
        }
    }
    return {};
}

}  // namespace

void addBlock(std::uintptr_t begin, std::size_t size) {
    Zone* zone = zoneOf(begin);
    zone = zone != nullptr ? zone : createZone(begin);
    if (zone != nullptr) {
        storeBlock(*zone, size, {begin, size});
    }
}

Block blockFrom(std::uintptr_t begin) {
    Zone* zone = zoneOf(begin);
    Block block;
    const auto isIn = [&](auto& level) { return (block = level.load(begin)).begin == begin; };
    return zone != nullptr && (isIn(zone->small) || isIn(zone->medium) || isIn(zone->large) || isIn(zone->huge))
               ? block
               : Block{};
}

void removeBlock(const Block& block) {
    storeBlock(*zoneOf(block.begin), block.size, {block.begin});
}

Block findBlock(std::uintptr_t address) {
    Block block = blockFrom(address);
    const auto isIn = [&](auto level) { return (block = searchLevel(level, address)).begin != 0; };
    block.begin != 0 || isIn(&Zone::huge) || isIn(&Zone::large) || isIn(&Zone::medium) || isIn(&Zone::small);
    return block;
}

void markBlock(std::uintptr_t begin, Mark mark) {
    if (const Block block = blockFrom(begin); block.begin != 0) {
        storeBlock(*zoneOf(begin), block.size, {begin, block.size, mark});
    }
}

}  // namespace clcheck::heap
