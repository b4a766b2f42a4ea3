#include "diagnose/explain/hypotheses.hpp"

namespace clcheck::explain {

std::optional<Explanation> observeNotFinite(Evidence& evidence) {
    const auto isNan = [&](std::size_t index) { return std::isnan(evidence.actual.number(index)); };
    const auto isInfinite = [&](std::size_t index) { return std::isinf(evidence.actual.number(index)); };
    if (!evidence.isFloat ||
        evidence.open.removeIf([&](auto index) { return isNan(index) || isInfinite(index); }) == 0) {
        return std::nullopt;
    }
    const std::size_t nans = evidence.all.countIf(isNan);
    const std::size_t infinities = evidence.all.countIf(isInfinite);
    return Explanation{
        .id = "not-finite",
        .summary = nans == 0 ? "infinite" : (infinities == 0 ? "NaN" : "NaN or infinite"),
        .message = nans == 0 ? "an infinity comes from a division by zero, or a value that grows past its range"
                             : "a NaN comes from 0/0 or the root or logarithm of a negative number, and spreads to "
                               "all that is computed from it",
        .share = evidence.shareOf(nans + infinities),
        .possibleCauses = {Kind::Suspicious, Kind::Uninitialized, Kind::Reinterpretation, Kind::OutOfBounds}};
}

}  // namespace clcheck::explain
