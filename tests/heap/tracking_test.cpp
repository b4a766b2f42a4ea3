// The hook's logic on glibc's real allocator, which is looked up by name so that this also holds under a sanitizer.

#include "intercept/heap/tracking.hpp"

#include <dlfcn.h>
#include <gtest/gtest.h>

#include <atomic>
#include <cstring>
#include <random>
#include <thread>

#include "intercept/heap/block_table.hpp"

namespace clcheck::heap {
namespace {

template <typename Function>
Function* inGlibc(const char* name) {
    return reinterpret_cast<Function*>(dlsym(dlopen("libc.so.6", RTLD_NOW), name));
}

const Allocator glibc{inGlibc<void*(std::size_t)>("malloc"), inGlibc<void*(void*, std::size_t)>("realloc"),
                      inGlibc<void(void*)>("free"), inGlibc<std::size_t(void*)>("malloc_usable_size")};

std::uintptr_t addressOf(const void* pointer) {
    return reinterpret_cast<std::uintptr_t>(pointer);
}

void* allocate(std::size_t size) {
    return noted(glibc.allocate(size), size);
}

/// A new thread has an arena in which nothing else happens.
void inFreshArena(void (*test)()) {
    std::thread(test).join();
}

TEST(HeapTracking, ABlockIsFoundFromEachOfItsEndsUntilItIsFreed) {
    for (const std::size_t size : {1, 24, 25, 8191, 8192, 100'000, 1 << 21, 40 << 20}) {
        void* block = allocate(size);
        for (const std::size_t offset : {std::size_t{0}, size / 2, size - 1}) {
            const LiveBlock found = findLiveBlock(addressOf(block) + offset);
            EXPECT_EQ(found.begin, addressOf(block));
            EXPECT_EQ(found.size, size);
            EXPECT_EQ(found.size + found.slack, glibc.usableSize(block));
        }
        EXPECT_EQ(findLiveBlock(addressOf(block) + size).begin, 0U);
        const std::uintptr_t address = addressOf(block);
        release(glibc, block);
        EXPECT_EQ(findLiveBlock(address).begin, 0U);
    }
}

TEST(HeapTracking, ABlockWhoseEndWasOverwrittenIsStillFound) {
    // The program's own loop has often made the same mistake as its transfer. The heap is then of no more use.
    const auto findsIt = [] {
        auto* block = static_cast<char*>(allocate(4000));
        bool isFound = true;
        for (const int filler : {0, 1, 0x42, 0xff}) {
            std::memset(block, filler, 4016);
            isFound = isFound && findLiveBlock(addressOf(block)).size == 4000;
        }
        std::_Exit(isFound ? 0 : 1);
    };
    EXPECT_EXIT(findsIt(), testing::ExitedWithCode(0), "");
}

TEST(HeapTracking, TheSuccessorOfABlockThatWasFreedUnseenMayOwnItsSlack) {
    void* old = allocate(90);
    const std::uintptr_t address = addressOf(old);
    glibc.release(old);
    void* block = allocate(100);
    ASSERT_EQ(addressOf(block), address);
    EXPECT_EQ(findLiveBlock(address).size, 100U);
    EXPECT_TRUE(findLiveBlock(address).mayOwnSlack);
    release(glibc, block);
}

TEST(HeapTracking, AMappedBlockThatWasFreedUnseenIsNotTouched) {
    void* block = allocate(64 << 20);
    const std::uintptr_t address = addressOf(block);
    glibc.release(block);
    EXPECT_EQ(findLiveBlock(address + (1 << 20)).begin, 0U);
    EXPECT_EQ(blockFrom(address).begin, 0U);
}

struct Owned {
    void* pointer = nullptr;
    std::size_t size = 0;
    bool isSeen = false;
};

/// What is found for certain must leave a transfer all the room that it has, and a block that was seen must be found.
void expectSound(const Owned& block, std::size_t offset) {
    const std::uintptr_t begin = addressOf(block.pointer);
    const LiveBlock found = findLiveBlock(begin + offset);
    if (block.isSeen || (found.begin != 0 && !found.isGuess)) {
        EXPECT_GE(found.begin + found.size + found.slack, begin + block.size);
    }
}

TEST(HeapTracking, NoStaleEntryShortensALiveBlock) {
    inFreshArena([] {
        std::mt19937 dice(1);
        std::array<Owned, 24> blocks;
        for (int round = 0; round < 100'000 && !testing::Test::HasFailure(); ++round) {
            Owned& block = blocks.at(dice() % blocks.size());
            dice() % 2 == 0 ? release(glibc, block.pointer) : glibc.release(block.pointer);
            block = {.size = 1 + dice() % (std::size_t{64} << dice() % 13), .isSeen = dice() % 2 == 0};
            block.pointer = block.isSeen ? allocate(block.size) : glibc.allocate(block.size);
            expectSound(block, 0);
            expectSound(block, dice() % block.size);
        }
    });
}

std::atomic<std::size_t> keptCount;

TEST(HeapTracking, AWatchedBlockIsKeptAndMovedWhole) {
    setOnFree([](std::uintptr_t) { return ++keptCount != 0; });
    const std::size_t before = keptCount;
    auto* block = static_cast<char*>(allocate(100));
    block[99] = 'x';
    markBlock(addressOf(block), Mark::Watched);
    auto* moved = static_cast<char*>(reallocate(glibc, block, 5000));
    EXPECT_EQ(moved[99], 'x');
    EXPECT_EQ(keptCount, before + 1);
    EXPECT_EQ(findLiveBlock(addressOf(block)).mark, Mark::Watched);
    EXPECT_EQ(findLiveBlock(addressOf(moved)).size, 5000U);
}

TEST(HeapTracking, ThreadsFreeEachOthersBlocks) {
    std::array<std::atomic<void*>, 64> shelf{};
    std::atomic<int> misses = 0;
    const auto work = [&](unsigned seed) {
        std::mt19937 dice(seed);
        for (int round = 0; round < 6000; ++round) {
            const std::size_t size = 1 + dice() % (std::size_t{32} << dice() % 12);
            void* block = reallocate(glibc, allocate(1 + dice() % 100), size);
            const std::size_t expected = dice() % 8 == 0 ? grantUsableSize(glibc, block) : size;
            markBlock(addressOf(block), dice() % 4 == 0 ? Mark::Lingers : Mark::None);
            const LiveBlock found = findLiveBlock(addressOf(block) + dice() % size);
            EXPECT_TRUE(found.begin == 0 || (found.begin == addressOf(block) && found.size == expected));
            misses += found.begin == 0 ? 1 : 0;
            release(glibc, shelf.at(dice() % shelf.size()).exchange(block));
        }
    };
    {
        const std::array threads{std::jthread(work, 1), std::jthread(work, 2), std::jthread(work, 3),
                                 std::jthread(work, 4)};
    }
    // A thread that is stopped while it changes the chunk before can hide one block for that moment.
    EXPECT_LE(misses, 4);
}

}  // namespace
}  // namespace clcheck::heap
