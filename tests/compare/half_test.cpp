#include <gtest/gtest.h>

#include <clcheck/types.hpp>
#include <cmath>

namespace clcheck {
namespace {

TEST(Half, KnownValuesHaveTheirBits) {
    EXPECT_EQ(Half(1).bits, 0x3c00);
    EXPECT_EQ(Half(-2).bits, 0xc000);
    EXPECT_EQ(Half(0x1p-24).bits, 0x0001);
    EXPECT_EQ(Half(65519.9).bits, 0x7bff);
    EXPECT_EQ(Half(65520).bits, 0x7c00);
    EXPECT_TRUE(std::isnan(static_cast<float>(Half(NAN))));
}

TEST(Half, EveryValueSurvivesFloatAndEveryTieGoesToEven) {
    for (std::uint16_t bits = 0; bits < 0x7bff; ++bits) {
        const double value = Half::fromBits(bits);
        const double next = Half::fromBits(bits + 1);
        ASSERT_EQ(Half(value).bits, bits);
        ASSERT_EQ(Half(-value).bits, bits | 0x8000);
        ASSERT_EQ(Half((value + next) / 2).bits, bits + bits % 2);
    }
}

}  // namespace
}  // namespace clcheck
