#include "diagnose/explain/hypotheses.hpp"

namespace clcheck::explain {

std::optional<Explanation> observeNeverWritten(Evidence& evidence) {
    const OutputComparison& output = evidence.output;
    // Of all mismatches, since it stays true when a wrong pitch tells why.
    std::size_t count = 0;
    for (std::size_t element = 0; element < output.unwritten.size(); ++element) {
        count += output.unwritten[element] & output.wrong[element];
    }
    if (count == 0) {
        return std::nullopt;
    }
    evidence.open.removeIf([&](std::size_t index) { return evidence.isUnwritten(index); });
    const bool hasParts = output.holdsStructs || output.actual.type.lanes > 1;
    return Explanation{
        .id = "never-written",
        .summary = "never written",
        .message = hasParts ? "no work-item stored these elements, or a part of each"
                            : "no work-item stored anything in these elements",
        .share = static_cast<double>(count) / static_cast<double>(output.mismatches),
        .possibleCauses = {Kind::UnwrittenOutput, Kind::OutOfBounds, Kind::BarrierDivergence, Kind::Race}};
}

}  // namespace clcheck::explain
