#include "diagnose/explain/hypotheses.hpp"

namespace clcheck::explain {

std::optional<Distortion> proposeRounded(const Evidence& evidence, Pairs pairs) {
    const auto towardZero = [](const Pair& pair) {
        const bool isWhole = pair.expected == std::trunc(pair.expected);
        return pair.expected != 0 && std::abs(pair.expected) < 0x1p53 &&
               pair.actual == (isWhole ? pair.expected - std::copysign(1.0, pair.expected) : std::trunc(pair.expected));
    };
    const auto awayFromZero = [](const Pair& pair) {
        return pair.actual == std::trunc(pair.actual) && std::abs(pair.actual - pair.expected) <= 1 &&
               std::abs(pair.actual) > std::abs(pair.expected);
    };
    // Rounding leaves some whole numbers right. When all are off by one, that is an offset.
    constexpr std::size_t fewestToTell = 32;
    if (!evidence.isFloat && evidence.right.empty() && pairs.size() >= fewestToTell) {
        return std::nullopt;
    }
    // Noise goes both ways, and by more than one.
    const std::size_t down = countOf(pairs, towardZero);
    const std::size_t up = countOf(pairs, awayFromZero);
    const std::size_t offByTwo = countOf(pairs, [](const Pair& pair) {
        const double error = std::abs(pair.actual - pair.expected);
        return error > 1 && error <= 2;
    });
    const std::size_t fewest = evidence.isFloat ? 2 : 3;
    if (down >= fewest && down > 8 * (up + offByTwo)) {
        return Distortion{
            {.id = "rounded-toward-zero",
             .summary = "rounded toward zero",
             .message = "the values are smaller in size by up to 1, as when a cast or an integer division "
                        "cuts the fraction off; `convert_int_rte` and `round` go to the nearest",
             .possibleCauses = {Kind::Truncation}},
            towardZero};
    }
    if (up >= fewest && up > 8 * (down + offByTwo)) {
        return Distortion{{.id = "rounded-away-from-zero",
                           .summary = "rounded away from zero",
                           .message = "the values are larger in size by up to 1, as when the kernel rounds, or applies "
                                      "`>>` to a negative number, where the reference cuts off"},
                          awayFromZero};
    }
    return std::nullopt;
}

}  // namespace clcheck::explain
