#include <fmt/core.h>

#include "core/support/text.hpp"
#include "diagnose/explain/hypotheses.hpp"

namespace clcheck::explain {

std::optional<Distortion> proposeOtherSign(const Evidence& evidence, Pairs pairs) {
    std::optional<Distortion> best;
    std::size_t bestCount = 0;
    for (const int bits : {8, 16, 32}) {
        const double span = std::ldexp(1.0, bits);
        const auto holds = [&evidence, span](const Pair& pair) {
            const double negative = std::min(pair.actual, pair.expected);
            const double positive = std::max(pair.actual, pair.expected);
            return negative < 0 && negative >= -span / 2 && evidence.near(negative + span, positive);
        };
        if (const std::size_t count = countOf(pairs, holds); count > bestCount) {
            bestCount = count;
            best = Distortion{
                {.id = "other-sign",
                 .summary = "read with the other sign",
                 .message = fmt::format("the low {} bits are right, but signed was taken for unsigned or the "
                                        "reverse, so values are off by {}",
                                        bits, grouped(std::uint64_t{1} << bits)),
                 .possibleCauses = {Kind::Signedness, Kind::Truncation}},
                holds};
        }
    }
    return best;
}

}  // namespace clcheck::explain
