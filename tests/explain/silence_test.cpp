#include <numeric>

#include "pictures.hpp"

namespace clcheck::test {
namespace {

/// Spoils a share of the elements, in outputs of many shapes, with unrelated values and with additive noise.
template <typename T>
void expectSilenceOnNoise(double low, double high) {
    unsigned seed = 0;
    for (const std::vector<std::size_t>& shape :
         {std::vector<std::size_t>{64}, {1000}, {16, 16}, {height, width}, {12, 20, 3}}) {
        const std::size_t count = std::accumulate(shape.begin(), shape.end(), std::size_t{1}, std::multiplies<>());
        for (const double share : {0.15, 0.5, 1.0}) {
            const auto expected = randomValues<T>(low, high, count, ++seed);
            const auto others = randomValues<T>(low, high, count, ++seed);
            const auto dice = randomValues<double>(0, 1, count, ++seed);
            for (const double weight : {1.0, 0.25}) {
                const auto actual = generated<T>(count, [&](auto at) {
                    const double mixed = weight * others[at] + (1 - weight) * expected[at];
                    return dice[at] >= share ? expected[at] : (std::is_integral_v<T> ? std::round(mixed) : mixed);
                });
                EXPECT_THAT(summariesOf(actual, expected, shape), IsEmpty())
                    << "seed " << seed << ", weight " << weight;
            }
        }
    }
}

TEST(Noise, InBytesIsNotExplained) {
    expectSilenceOnNoise<std::uint8_t>(0, 255);
}

TEST(Noise, InSmallIntegersIsNotExplained) {
    expectSilenceOnNoise<int>(-12, 12);
}

TEST(Noise, InLargeIntegersIsNotExplained) {
    expectSilenceOnNoise<std::uint32_t>(0, 4e9);
}

TEST(Noise, InFloatsIsNotExplained) {
    expectSilenceOnNoise<float>(-1, 1);
}

TEST(Noise, InSaturatedBytesIsNotTakenForAStuckValue) {
    const auto saturated = [](unsigned seed) {
        const auto wide = randomValues<int>(-300, 555, 4000, seed);
        return generated<std::uint8_t>(wide.size(), [&](auto at) { return std::clamp(wide[at], 0, 255); });
    };
    EXPECT_THAT(summariesOf(saturated(1), saturated(2), {4000}), IsEmpty());
}

TEST(Noise, InTheBytesOfStructsIsNotTakenForABorder) {
    const auto expected = randomValues<std::uint8_t>(0, 255, 100 * 12);
    OutputComparison output = compared(
        generated<std::uint8_t>(expected.size(), [&](auto at) { return expected[at] + (at % 12 == 0 ? 9 : 0); }),
        expected, {100, 12});
    output.holdsStructs = true;
    EXPECT_THAT(summariesOf(output), IsEmpty());
}

}  // namespace
}  // namespace clcheck::test
