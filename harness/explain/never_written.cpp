#include "explain/hypotheses.hpp"

namespace clcheck::explain {

std::optional<Explanation> observeNeverWritten(Evidence& evidence) {
    const auto isUnwritten = [&](std::size_t index) { return evidence.isUnwritten(index); };
    // Of all mismatches, since it stays true when a wrong pitch tells why.
    const auto count =
        static_cast<std::size_t>(std::count_if(evidence.wrong.begin(), evidence.wrong.end(), isUnwritten));
    if (count == 0) {
        return std::nullopt;
    }
    std::erase_if(evidence.open, isUnwritten);
    return Explanation{
        .id = "never-written",
        .summary = "never written",
        .message = "no work-item stored anything in these elements",
        .share = evidence.shareOf(count),
        .possibleCauses = {Kind::UnwrittenOutput, Kind::OutOfBounds, Kind::BarrierDivergence, Kind::Race}};
}

}  // namespace clcheck::explain
