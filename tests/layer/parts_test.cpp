#include <gmock/gmock.h>

#include <algorithm>
#include <random>

#include "core/data/region.hpp"
#include "core/support/error.hpp"
#include "intercept/session/launch_filter.hpp"

namespace clcheck::layer {
namespace {

TEST(Region, AgreesWithAFlagPerByte) {
    std::mt19937 random(1);
    Region ranges;
    std::vector<bool> flags(80);
    for (int step = 0; step < 2000; ++step) {
        const std::size_t begin = random() % 64;
        const Span span{begin, begin + random() % 12};
        const bool adds = random() % 2 == 0;
        adds ? ranges.add(span) : ranges.remove(span);
        std::fill_n(flags.begin() + span.begin, span.size(), adds);
        for (std::size_t offset = 0; offset < flags.size(); ++offset) {
            const auto first = std::find(flags.begin() + offset, flags.end(), false);
            const Span gap = ranges.firstGapIn({offset, flags.size()});
            ASSERT_EQ(gap.begin, first - flags.begin());
            ASSERT_EQ(gap.end, std::find(first, flags.end(), true) - flags.begin());
        }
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
