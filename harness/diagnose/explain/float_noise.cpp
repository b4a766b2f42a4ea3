#include <fmt/core.h>

#include "diagnose/compare/limits.hpp"
#include "diagnose/compare/scalar_types.hpp"
#include "diagnose/explain/hypotheses.hpp"

namespace clcheck::explain {
namespace {

bool isNoise(const Evidence& evidence, double actual, double expected) {
    constexpr double timesTheLimit = 128;
    const double size = std::max(std::abs(expected), evidence.typicalSize);
    const double usualRounding = (evidence.scalar == Scalar::Double ? 1e-6 : 1e-4) * size;
    const double error = std::abs(actual - expected);
    return std::isfinite(error) && error <= 0.02 * size &&
           error <= std::max(timesTheLimit * evidence.slackAt(expected), usualRounding);
}

/// The next of 1, 2 and 5 times a power of ten.
double roundedUp(double value) {
    const double power = std::pow(10.0, std::floor(std::log10(value)));
    for (const double digit : {1, 2, 5}) {
        if (digit * power > value * 1.000001) {
            return digit * power;
        }
    }
    return 10 * power;
}

/// Looks at every element, also those that pass now: the advice must be enough by itself.
template <typename T>
std::string passingTolerance(const Evidence& evidence) {
    const ElementType type = evidence.output.actual.type;
    double absolute = 0;
    double relative = 0;
    std::uint64_t steps = 0;
    for (std::size_t index = 0; index < evidence.scalars; ++index) {
        const T actual = loadAs<T>(&evidence.output.actual.bytes[index * sizeof(T)]);
        const T expected = loadAs<T>(&evidence.output.expected.bytes[index * sizeof(T)]);
        const double error = absoluteError(actual, expected);
        const double size = std::abs(static_cast<double>(expected));
        const bool raisesOne = error > absolute || error > relative * size || stepsBetween(actual, expected) > steps;
        if (raisesOne && error > 0 && (type.lanes != 3 || index % 4 != 3) && isNoise(evidence, actual, expected)) {
            absolute = std::max(absolute, error);
            relative = size > 0 ? std::max(relative, error / size) : HUGE_VAL;
            steps = std::max(steps, stepsBetween(actual, expected));
        }
    }
    if (steps <= 256) {
        return fmt::format("ulp = {}", steps);
    }
    if (relative <= 1e-2 && relative <= 100 * absolute / evidence.typicalSize) {
        return fmt::format("rel = {:g}", roundedUp(relative));
    }
    return fmt::format("abs = {:g}", roundedUp(absolute));
}

}  // namespace

std::optional<Explanation> observeFloatNoise(Evidence& evidence) {
    const auto isSmall = [&](std::size_t index) {
        return isNoise(evidence, evidence.actual.number(index), evidence.expected.number(index));
    };
    const std::size_t count =
        evidence.isFloat && evidence.output.errorInDouble == 0 ? evidence.open.countIf(isSmall) : 0;
    // Some of any large errors are small by chance.
    if (count == 0 || 10 * count < 9 * evidence.open.size() || evidence.shareOf(count) < 0.05) {
        return std::nullopt;
    }
    evidence.open.removeIf(isSmall);
    const std::string tolerance =
        withTypeOf(evidence.scalar, [&](auto zero) { return passingTolerance<decltype(zero)>(evidence); });
    return Explanation{
        .id = "float-noise",
        .summary = "float noise just past the tolerance",
        .message = fmt::format("errors of this size can come from rounding, another order of sums, `fma` or "
                               "fast math; `tolerance = {{ {} }}` would pass them",
                               tolerance),
        .share = evidence.shareOf(count)};
}

}  // namespace clcheck::explain
