#include <fmt/core.h>

#include <set>

#include "core/support/text.hpp"
#include "diagnose/explain/hypotheses.hpp"

namespace clcheck::explain {
namespace {

Explanation wrapClaim(unsigned bits, std::string message) {
    return {.id = "wrapped",
            .summary = bits < 32 ? fmt::format("right modulo {}", 1U << bits) : fmt::format("right modulo 2^{}", bits),
            .message = std::move(message),
            .possibleCauses = {Kind::Truncation, Kind::Overflow, Kind::Signedness}};
}

/// Values that wrapped are of all kinds. One or two that keep coming back have another cause.
bool areVaried(Pairs pairs, const auto& isAmong) {
    constexpr std::size_t enough = 3;
    std::set<double> values;
    std::size_t count = 0;
    for (const Pair& pair : pairs) {
        if (isAmong(pair) && values.size() < enough) {
            values.insert(pair.actual);
            ++count;
        }
    }
    return count > 0 && values.size() >= std::min(count, enough);
}

}  // namespace

std::optional<Distortion> proposeWrapped(const Evidence& evidence, Pairs pairs) {
    std::optional<Distortion> best;
    std::size_t bestCount = 0;
    // What holds modulo 2^32 also holds modulo 256, so the widest comes first.
    for (const unsigned bits : {32U, 24U, 16U, 8U}) {
        const std::uint64_t mask = (std::uint64_t{1} << bits) - 1;
        const auto holds = [mask](const Pair& pair) {
            return pair.actual == std::trunc(pair.actual) && pair.actualInteger != pair.expectedInteger &&
                   ((pair.actualInteger ^ pair.expectedInteger) & mask) == 0 &&
                   pair.expected == std::trunc(pair.expected);
        };
        const bool canShow = evidence.isFloat || bits < 8 * sizeOf(evidence.scalar);
        if (const std::size_t count = canShow ? countOf(pairs, holds) : 0; count > bestCount + bestCount / 16) {
            bestCount = count;
            best = Distortion{wrapClaim(bits, fmt::format("the low {0} bits are right and higher ones are not, as "
                                                          "when a value wraps in a type of {0} bits",
                                                          bits)),
                              holds};
        }
    }
    return best;
}

std::optional<Distortion> proposeWrappedNotSaturated(const Evidence& evidence, Pairs pairs) {
    const auto bits = static_cast<unsigned>(8 * sizeOf(evidence.scalar));
    if (evidence.isFloat || bits > 32) {
        return std::nullopt;
    }
    const double span = std::ldexp(1.0, static_cast<int>(bits));
    const double lowest = isSignedInteger(evidence.scalar) ? -span / 2 : 0;
    const double highest = lowest + span - 1;
    // What wraps lands mostly at the far end. That tells it from garbage where a plain 0 is expected, and from
    // rounding.
    const auto wrapsAt = [&](double limit, double reach) {
        const auto isAtLimit = [&](const Pair& pair) { return pair.expected == limit; };
        const auto isFar = [&](const Pair& pair) { return isAtLimit(pair) && std::abs(pair.actual - limit) >= reach; };
        // In a picture one edge gives one value many times, so each value may also count once.
        const auto valuesOf = [&](const auto& isAmong) {
            std::set<double> values;
            for (const Pair& pair : pairs) {
                if (isAmong(pair)) {
                    values.insert(pair.actual);
                }
            }
            return values.size();
        };
        return areVaried(pairs, isAtLimit) && (3 * countOf(pairs, isFar) >= 2 * countOf(pairs, isAtLimit) ||
                                               3 * valuesOf(isFar) >= 2 * valuesOf(isAtLimit));
    };
    const bool atTop = wrapsAt(highest, span / 8);
    const bool atBottom = wrapsAt(lowest, lowest == 0 && !atTop ? span / 2 : span / 8);
    if (!atTop && !atBottom) {
        return std::nullopt;
    }
    const std::string top = grouped(static_cast<std::int64_t>(highest));
    const std::string bottom = grouped(static_cast<std::int64_t>(lowest));
    const std::string limits = atTop && atBottom ? bottom + " or " + top : (atTop ? top : bottom);
    return Distortion{
        wrapClaim(bits, fmt::format("these are wrong where the expected value saturates at {}, "
                                    "so they seem to have wrapped, not saturated",
                                    limits)),
        [=](const Pair& pair) { return (atTop && pair.expected == highest) || (atBottom && pair.expected == lowest); }};
}

}  // namespace clcheck::explain
