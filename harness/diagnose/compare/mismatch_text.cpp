#include "diagnose/compare/mismatch_text.hpp"

#include <fmt/core.h>

#include "core/data/array_values.hpp"
#include "core/support/text.hpp"
#include "diagnose/compare/limits.hpp"
#include "diagnose/compare/scalar_types.hpp"

namespace clcheck {
namespace {

template <typename T>
std::string valueText(T value) {
    if constexpr (std::is_integral_v<T>) {
        return grouped(value);
    } else if constexpr (std::is_same_v<T, Half>) {
        return fmt::format("{:.5g}", static_cast<float>(value));
    } else {
        return fmt::format("{}", value);
    }
}

template <typename T>
std::string errorText(T actual, T expected) {
    const double error = absoluteError(actual, expected);
    if (std::is_integral_v<T>) {
        return "off by " + grouped(stepsBetween(actual, expected));
    }
    const auto sortOf = [](double value) {
        return std::isnan(value) ? "a NaN" : (std::isinf(value) ? "an infinity" : "a finite value");
    };
    const auto is = static_cast<double>(actual);
    const auto shouldBe = static_cast<double>(expected);
    if (std::isinf(is) && std::isinf(shouldBe)) {
        return "an infinity of the other sign";
    }
    if (!std::isfinite(is) || !std::isfinite(shouldBe)) {
        return fmt::format("{} in place of {}", sortOf(is), sortOf(shouldBe));
    }
    if (std::isinf(error)) {
        return "off by more than the largest `double`";
    }
    const double size = std::abs(static_cast<double>(expected));
    if (error >= size) {
        return fmt::format("off by {:.3g}", error);
    }
    return fmt::format("off by {:.3g} (relative {:.2g}, {} ULP)", error, error / size,
                       grouped(stepsBetween(actual, expected)));
}

std::string pairText(const OutputComparison& output, const ValueGrid& grid, ValuePlace place, bool withError) {
    const Slot& slot = grid.slots()[place.slot];
    const std::size_t offset = place.element * grid.elementSize() + slot.offset;
    const std::string name = grid.subscript(place.element) + slot.suffix;
    return withTypeOf(slot.scalar, [&](auto zero) {
        const auto actual = loadAs<decltype(zero)>(&output.actual.bytes[offset]);
        const auto expected = loadAs<decltype(zero)>(&output.expected.bytes[offset]);
        return fmt::format("{} is {}, expected {}{}", name, valueText(actual), valueText(expected),
                           withError ? ": " + errorText(actual, expected) : "");
    });
}

std::string limitText(const OutputComparison& output, const ValueGrid& grid, ValuePlace place,
                      const Tolerance& limits) {
    const Slot& slot = grid.slots()[place.slot];
    const std::size_t index = (place.element * grid.elementSize() + slot.offset) / sizeOf(slot.scalar);
    const bool isDerived = !output.allowed.empty() &&
                           output.allowed[index] != allowedError(ArrayValues(output.expected).number(index), limits);
    return isDerived ? fmt::format("{:.2g}, derived for this element", output.allowed[index]) : describeLimits(limits);
}

/// Empty unless some were never written and others were written wrong.
std::string wrongAndUnwritten(const OutputComparison& output, std::uint64_t mismatches) {
    std::uint64_t unwritten = 0;
    for (std::size_t element = 0; element < output.unwritten.size(); ++element) {
        unwritten += output.unwritten[element] & output.wrong[element];
    }
    if (unwritten == 0 || unwritten == mismatches) {
        return "";
    }
    return fmt::format(" ({} wrong, {} never written)", grouped(mismatches - unwritten), grouped(unwritten));
}

}  // namespace

std::string shareOfElements(std::uint64_t count, std::uint64_t total, const std::string& name) {
    const double percent = 100.0 * static_cast<double>(count) / static_cast<double>(total);
    // Rounding must not turn a few into none, or nearly all into all.
    std::string share = count == total ? "100" : fmt::format("{:.1f}", std::min(percent, 99.9));
    if (percent < 0.1) {
        share = "under 0.1";
    }
    return fmt::format("{} of {} of `{}` ({}%)", grouped(count), counted(total, "element"), name, share);
}

Finding mismatchFinding(const OutputComparison& output, const ValueGrid& grid, const Differences& differences,
                        const Tolerance& worstLimits) {
    Finding finding = findingOf(
        Rule::Mismatch, {},
        fmt::format("{} {} from the expected output{}",
                    shareOfElements(differences.elements, grid.elementCount(), output.name),
                    differences.elements == 1 ? "differs" : "differ", wrongAndUnwritten(output, differences.elements)));
    finding.count = differences.elements;
    finding.object = output.name;
    finding.notes.push_back(
        {fmt::format("worst: {}{}; limit: {}", output.name, pairText(output, grid, differences.worst, true),
                     limitText(output, grid, differences.worst, worstLimits))});
    if (differences.first.size() > 1) {
        std::string pairs;
        for (const ValuePlace place : differences.first) {
            pairs += (pairs.empty() ? "first: " : "; ") + pairText(output, grid, place, false);
        }
        finding.notes.push_back({pairs});
    }
    return finding;
}

}  // namespace clcheck
