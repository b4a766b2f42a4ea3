#include "explain/hypotheses.hpp"

namespace clcheck::explain {

std::optional<Explanation> observeNotFinite(Evidence& evidence) {
    const auto isNan = [&](std::size_t index) { return std::isnan(evidence.actual.number(index)); };
    const auto isInfinite = [&](std::size_t index) { return std::isinf(evidence.actual.number(index)); };
    const std::size_t nans = std::erase_if(evidence.open, isNan);
    const std::size_t infinities = std::erase_if(evidence.open, isInfinite);
    if (nans + infinities == 0) {
        return std::nullopt;
    }
    return Explanation{
        .id = "not-finite",
        .summary = nans == 0 ? "infinite" : (infinities == 0 ? "NaN" : "NaN or infinite"),
        .message = nans == 0 ? "a float was divided by zero or grew past its range"
                             : "a NaN comes from 0/0 or the root or logarithm of a negative number, and spreads to "
                               "all that is computed from it",
        .share = evidence.shareOf(nans + infinities),
        .possibleCauses = {Kind::Suspicious, Kind::Uninitialized, Kind::Reinterpretation, Kind::OutOfBounds}};
}

}  // namespace clcheck::explain
