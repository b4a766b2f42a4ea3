#include <fmt/core.h>

#include <map>

#include "explain/hypotheses.hpp"

namespace clcheck::explain {

std::optional<Explanation> observeConstant(Evidence& evidence) {
    std::map<std::uint64_t, std::size_t> counts;
    std::size_t commonest = 0;
    std::size_t count = 0;
    for (const std::size_t index : evidence.open) {
        if (const std::size_t seen = ++counts[evidence.actual.bits(index)]; seen > count) {
            count = seen;
            commonest = index;
        }
    }
    if (count == 0) {
        return std::nullopt;
    }
    const double value = evidence.actual.number(commonest);
    const auto hasValue = [&](std::size_t index) { return evidence.actual.number(index) == value; };
    const bool isEverywhere = std::all_of(evidence.wrong.begin(), evidence.wrong.end(), hasValue) &&
                              std::all_of(evidence.right.begin(), evidence.right.end(), hasValue);
    // Among a few possible values, as in a mask, one is bound to be common. So is the end of a saturated range.
    const auto missing = static_cast<std::size_t>(std::ranges::count_if(
        evidence.open, [&](std::size_t index) { return evidence.expected.number(index) == value; }));
    const bool dominates = 10 * count >= 9 * evidence.open.size() ||
                           (4 * count >= evidence.open.size() && counts.size() > 16 && count > 2 * missing);
    const bool isZero = value == 0;
    if (!(isEverywhere && isZero) && (count < 4 || !dominates || evidence.shareOf(count) < 0.1)) {
        return std::nullopt;
    }
    const std::string text = isZero ? "zero" : evidence.actual.text(commonest);
    return Explanation{
        .id = isZero ? "zero" : "constant",
        .summary = fmt::format("{} {}", isEverywhere ? "all" : "stuck at", text),
        .message = fmt::format("these elements hold {} whatever is expected{}", text,
                               isZero ? "; a checked launch also gives 0 for a faulty read or division" : ""),
        .share = evidence.shareOf(std::erase_if(evidence.open, hasValue)),
        .possibleCauses = {Kind::Uninitialized, Kind::OutOfBounds, Kind::DivisionByZero, Kind::Reinterpretation,
                           Kind::Signedness, Kind::Truncation, Kind::Suspicious}};
}

}  // namespace clcheck::explain
