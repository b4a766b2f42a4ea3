#include <fmt/core.h>

#include <map>

#include "diagnose/explain/hypotheses.hpp"

namespace clcheck::explain {

std::optional<Explanation> observeConstant(Evidence& evidence) {
    std::map<std::uint64_t, std::size_t> counts;
    std::size_t commonest = 0;
    std::size_t count = 0;
    const std::vector<std::size_t> sample = evidence.openSample();
    for (const std::size_t index : sample) {
        if (const std::size_t seen = ++counts[evidence.actual.bits(index)]; seen > count) {
            count = seen;
            commonest = index;
        }
    }
    if (count == 0) {
        return std::nullopt;
    }
    const double value = evidence.actual.number(commonest);
    const auto hasValue = [&](std::size_t index) {
        return evidence.isFloat ? evidence.actual.number(index) == value
                                : evidence.actual.bits(index) == evidence.actual.bits(commonest);
    };
    const bool isEverywhere = evidence.allValues(hasValue);
    // Among a few possible values, as in a mask, one is bound to be common. So is the end of a saturated range.
    const auto missing = static_cast<std::size_t>(
        std::ranges::count_if(sample, [&](std::size_t index) { return evidence.expected.number(index) == value; }));
    const bool dominates =
        10 * count >= 9 * sample.size() || (4 * count >= sample.size() && counts.size() > 16 && count > 2 * missing);
    const bool isZero = value == 0;
    if (!(isEverywhere && isZero) && (count < 4 || !dominates || 10 * count < evidence.wrong.size())) {
        return std::nullopt;
    }
    evidence.open.removeIf(hasValue);
    const bool expectsOne = evidence.all.allOf([&](std::size_t index) {
        return !hasValue(index) || evidence.expected.bits(index) == evidence.expected.bits(commonest);
    });
    const std::string text = isZero ? "zero" : evidence.actual.text(commonest);
    return Explanation{
        .id = isZero ? "zero" : "constant",
        .summary = fmt::format("{} {}", isEverywhere ? "all" : "stuck at", text),
        .message = fmt::format("these elements hold {} {} is expected{}", text,
                               expectsOne ? "where " + evidence.expected.text(commonest) : "whatever",
                               isZero ? "; a checked launch also gives 0 for a faulty read or division" : ""),
        .share = evidence.shareOf(
            evidence.all.countIf([&](std::size_t index) { return hasValue(index) && !evidence.isUnwritten(index); })),
        .possibleCauses = {Kind::Uninitialized, Kind::OutOfBounds, Kind::DivisionByZero, Kind::Reinterpretation,
                           Kind::Signedness, Kind::Truncation, Kind::Suspicious}};
}

}  // namespace clcheck::explain
