#include "diagnose/compare/limits.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "diagnose/compare/scalar_types.hpp"

namespace clcheck {
namespace {

double defaultRelativeLimit(Scalar scalar) {
    if (scalar == Scalar::Half) {
        return 2e-3;
    }
    return scalar == Scalar::Float ? 1e-5 : 1e-12;
}

/// The median size of a sample of the values that are neither zero nor infinite, or 1 when there are none.
double typicalSize(const Array& array, const ValueGrid& grid, const Slot& slot) {
    std::vector<double> sizes;
    // An odd step does not keep to one column of an image whose width is a power of two.
    const std::size_t step = (grid.elementCount() / 4096) | 1U;
    for (std::size_t index = 0; index < grid.elementCount(); index += step) {
        const std::size_t element = index / grid.rowLength() * grid.pitch() + index % grid.rowLength();
        const std::byte* place = &array.bytes[element * grid.elementSize() + slot.offset];
        const double size = std::abs(
            withTypeOf(slot.scalar, [&](auto zero) { return static_cast<double>(loadAs<decltype(zero)>(place)); }));
        if (size > 0 && std::isfinite(size)) {
            sizes.push_back(size);
        }
    }
    if (sizes.empty()) {
        return 1;
    }
    const auto middle = sizes.begin() + std::ssize(sizes) / 2;
    std::nth_element(sizes.begin(), middle, sizes.end());
    return *middle;
}

}  // namespace

Tolerance resolveLimits(const Tolerance& given, const Array& expected, const ValueGrid& grid, const Slot& slot) {
    if (!isFloating(slot.scalar)) {
        // The tolerance of a struct is meant for its floats, and not for the counts and indices beside them.
        const bool besideFloats = std::any_of(grid.slots().begin(), grid.slots().end(),
                                              [](const Slot& other) { return isFloating(other.scalar); });
        return besideFloats ? Tolerance{} : given;
    }
    if (given.isStated()) {
        return given;
    }
    // Terms that cancel leave an error that is large against their sum, so a relative limit is not enough.
    // A fixed absolute one would pass anything in a buffer of tiny values.
    const double relative = defaultRelativeLimit(slot.scalar);
    const double scale = std::pow(10.0, std::ceil(std::log10(typicalSize(expected, grid, slot))));
    return {.absolute = relative * std::min(1.0, scale), .relative = relative};
}

double unitRoundoff(Scalar scalar) {
    return scalar == Scalar::Half ? 0x1p-11 : (scalar == Scalar::Float ? 0x1p-24 : 0x1p-53);
}

double stepAt(double value, Scalar scalar) {
    const double leastNormal = scalar == Scalar::Half ? 0x1p-14 : (scalar == Scalar::Float ? 0x1p-126 : 0x1p-1022);
    return isFloating(scalar) ? 2 * unitRoundoff(scalar) * std::exp2(std::logb(std::max(std::abs(value), leastNormal)))
                              : 1;
}

std::string describeLimits(const Tolerance& limits) {
    std::string words;
    const auto add = [&](const std::string& limit) { words += (words.empty() ? "" : " or ") + limit; };
    if (limits.ulp.value_or(0) != 0) {
        add(fmt::format("{} ULP", *limits.ulp));
    }
    if (limits.relative.value_or(0) != 0) {
        add(fmt::format("relative {:g}", *limits.relative));
    }
    if (limits.absolute.value_or(0) != 0) {
        const std::string absolute = fmt::format("absolute {:g}", *limits.absolute);
        limits.addsLimits&& limits.relative.value_or(0) != 0 ? void(words += " plus " + absolute) : add(absolute);
    }
    return words.empty() ? "exact" : words;
}

}  // namespace clcheck
