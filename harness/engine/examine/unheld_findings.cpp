#include "engine/examine/unheld_findings.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/data/array_values.hpp"
#include "core/support/text.hpp"

namespace clcheck {
namespace {

bool isAllZeros(const Array& array) {
    const ArrayValues values(array);
    for (std::size_t index = 0; index < array.bytes.size() / sizeOf(array.type.scalar); ++index) {
        if (values.number(index) != 0) {
            return false;
        }
    }
    return true;
}

std::string exampleIn(const UnheldValues::Tally& tally) {
    return fmt::format("the reference gives {}, which `{}` cannot hold", formatNumber(tally.example),
                       nameOf(tally.type));
}

}  // namespace

std::optional<Finding> reportUnheld(const RecordedBuffer& buffer, OutputComparison& output, bool isSearch) {
    const auto& [beyond, inexact, tiny] = buffer.unheld;
    if (output.expected.bytes.empty()) {
        return std::nullopt;
    }
    const auto mismatch = [&](const UnheldValues::Tally& tally, const std::string& help) {
        Finding finding = findingOf(
            Rule::Mismatch, buffer.location,
            fmt::format("`{}` cannot hold {} of the reference's", buffer.name, counted(tally.count, "value")), help);
        finding.object = buffer.name;
        finding.count = tally.count;
        finding.notes.push_back({exampleIn(tally)});
        output.hasUnheldValues = true;
        return finding;
    };
    if (beyond.count > 0) {
        return mismatch(beyond, isFloating(beyond.type)
                                    ? "give the output a wider type, or the inputs a narrower `range`"
                                    : "give the output another type; if the kernel is meant to wrap, clamp or round, "
                                      "do the same in the reference");
    }
    // A stated tolerance says how many digits matter.
    if (output.mismatches > 0 || buffer.tolerance.isStated()) {
        return std::nullopt;
    }
    if (inexact.count > 0) {
        return mismatch(inexact, "give the output a wider type, or state a `tolerance` if it need not be exact");
    }
    if (tiny.count > 0 && !isSearch && isAllZeros(output.expected)) {
        return mismatch(tiny, "all that is compared is 0; give the output a wider type, or scale the inputs");
    }
    if (tiny.count > 0) {
        output.toleranceReason += fmt::format("{}0 stood for {}: {}", output.toleranceReason.empty() ? "" : "; ",
                                              counted(tiny.count, "tiny value"), exampleIn(tiny));
    }
    return std::nullopt;
}

bool mayHaveLostValues(const Array& expected) {
    if (expected.bytes.empty() || (expected.type.scalar != Scalar::Half && expected.type.scalar != Scalar::Float)) {
        return false;
    }
    const ArrayValues values(expected);
    for (std::size_t index = 0; index < expected.bytes.size() / sizeOf(expected.type.scalar); ++index) {
        if (std::isinf(values.number(index))) {
            return true;
        }
    }
    return isAllZeros(expected);
}

}  // namespace clcheck
