// Memory is divided into granules, at four levels. A block goes into the coarsest level whose granule it fills, so no
// two begin in one granule, and the search for the block around an address goes back a few hundred entries at most.

#include "intercept/heap/block_table.hpp"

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

    static Entry entryOf(const Block& block) {
        const std::uint64_t place = block.begin % granule >> alignmentBits;
        return block.size == 0 ? 0 : block.size << sizeShift | place << markBits | static_cast<unsigned>(block.mark);
    }

    void store(const Block& block) { at(block.begin).store(entryOf(block), std::memory_order_relaxed); }

    void replace(const Block& old, const Block& block) {
        Entry expected = entryOf(old);
        at(old.begin).compare_exchange_strong(expected, entryOf(block), std::memory_order_relaxed);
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

void withLevelFor(Zone& zone, std::size_t size, const auto& action) {
    const auto actOn = [&](auto& level) { return size < level.sizeLimit && (action(level), true); };
    actOn(zone.small) || actOn(zone.medium) || actOn(zone.large) || actOn(zone.huge);
}

void replaceBlock(const Block& old, const Block& block) {
    withLevelFor(*zoneOf(old.begin), old.size, [&](auto& level) { level.replace(old, block); });
}

/// It goes on past a block that ends before the address, since that may be a stale one inside the real one.
template <typename AnyLevel>
void searchLevel(AnyLevel Zone::*level, std::uintptr_t address, const auto& onFound) {
    for (std::uintptr_t back = 0; back <= AnyLevel::sizeLimit && back <= address; back += AnyLevel::granule) {
        Zone* zone = zoneOf(address - back);
        const Block block = zone == nullptr ? Block{} : (zone->*level).load(address - back);
        if (address - block.begin < block.size) {
            onFound(block);
        }
    }
}

}  // namespace

void addBlock(std::uintptr_t begin, std::size_t size) {
    Zone* zone = zoneOf(begin);
    zone = zone != nullptr ? zone : createZone(begin);
    if (zone != nullptr) {
        withLevelFor(*zone, size, [&](auto& level) { level.store({begin, size}); });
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
    withLevelFor(*zoneOf(block.begin), block.size, [&](auto& level) { level.store({block.begin}); });
}

void evictBlock(const Block& block) {
    replaceBlock(block, {block.begin});
}

std::span<Block> blocksAround(std::uintptr_t address, std::span<Block> room) {
    std::size_t count = 0;
    const auto keep = [&](const Block& block) {
        if (count < room.size()) {
            room[count++] = block;
        }
    };
    searchLevel(&Zone::huge, address, keep);
    searchLevel(&Zone::large, address, keep);
    searchLevel(&Zone::medium, address, keep);
    searchLevel(&Zone::small, address, keep);
    return room.first(count);
}

void markBlock(std::uintptr_t begin, Mark mark) {
    if (const Block block = blockFrom(begin); block.begin != 0) {
        replaceBlock(block, {begin, block.size, mark});
    }
}

}  // namespace clcheck::heap
