#include <gmock/gmock.h>

#include <algorithm>
#include <bitset>
#include <random>

#include "core/data/region.hpp"
#include "core/support/error.hpp"
#include "intercept/session/launch_filter.hpp"

namespace clcheck::layer {
namespace {

using Flags = std::bitset<256>;

Flags flagsOf(const Region& region) {
    Flags flags;
    region.forEachSpan([&](Span span) {
        for (std::size_t byte = span.begin; byte < span.end; ++byte) {
            flags.set(byte);
        }
    });
    return flags;
}

std::pair<Region, Flags> randomBox(std::mt19937& random) {
    Box box{{random() % 40, 0, 0}, {random() % 6, 1 + random() % 5, 1 + random() % 3 / 2}};
    box.rowPitch = std::max<std::size_t>(box.sides[0], 4 << random() % 2);
    box.slicePitch = box.rowPitch * (box.sides[1] + random() % 2);
    Flags flags;
    for (std::size_t index = 0; index < box.sides[0] * box.sides[1] * box.sides[2]; ++index) {
        const std::size_t row = index / box.sides[0];
        flags.set(box.origin[0] + index % box.sides[0] + row % box.sides[1] * box.rowPitch +
                  row / box.sides[1] * box.slicePitch);
    }
    return {Region(box), flags};
}

TEST(Region, AgreesWithAFlagPerByte) {
    std::mt19937 random(1);
    auto [region, flags] = randomBox(random);
    for (int step = 0; step < 5000; ++step) {
        const auto [other, otherFlags] = randomBox(random);
        ASSERT_EQ(region.contains(other), (otherFlags & ~flags).none());
        ASSERT_EQ(flagsOf(region.sharedWith(other)), flags & otherFlags);
        const unsigned change = random() % 3;
        change == 0 ? region.add(other) : change == 1 ? region.remove(other) : void(region = other);
        flags = change == 0 ? flags | otherFlags : change == 1 ? flags & ~otherFlags : otherFlags;
        ASSERT_EQ(flagsOf(region.shiftedBy(3)), flags << 3);
        ASSERT_EQ(region.byteCount(), flags.count());
        ASSERT_EQ(region.spanCount(), (flags & ~(flags << 1)).count());
        Span gap{random() % 100, 0};
        const Span found = region.firstGapIn({gap.begin, flags.size()});
        for (; flags[gap.begin]; ++gap.begin) {
        }
        for (gap.end = gap.begin; gap.end < flags.size() && !flags[gap.end]; ++gap.end) {
        }
        ASSERT_EQ(found, gap);
    }
}

TEST(LaunchFilter, KernelPatterns) {
    const KernelFilter filter("blur*, -blur_slow");
    EXPECT_TRUE(filter.selects("blur_rows"));
    EXPECT_FALSE(filter.selects("blur_slow"));
    EXPECT_FALSE(filter.selects("sharpen"));
    EXPECT_TRUE(KernelFilter("-blur").selects("sharpen"));
}

TEST(LaunchFilter, BadNumbersAreRefused) {
    for (const char* list : {"0", "-3", "3-2", "1-2-3", "first", "1.5", "99999999999999999999"}) {
        EXPECT_THROW(LaunchNumbers{list}, Error) << list;
    }
}

}  // namespace
}  // namespace clcheck::layer
