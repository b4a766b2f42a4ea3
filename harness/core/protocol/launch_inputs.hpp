#pragma once

#include <algorithm>
#include <cstdint>

namespace clcheck {

/// A set of the things that can differ between two launches of a kernel.
struct LaunchInputs {
    std::uint64_t bits = 0;

    /// A scalar's value, or what a buffer or an image holds. Those from the 61st on count as one.
    static constexpr LaunchInputs parameter(std::size_t index) { return {1ULL << std::min<std::size_t>(index, 60)}; }
    static constexpr LaunchInputs parameters() { return {(1ULL << 61U) - 1}; }
    /// Which group a work-item is in, and how many there are.
    static constexpr LaunchInputs groups() { return {1ULL << 61U}; }
    /// The order of atomics, clocks and addresses, which no two launches need have in common.
    static constexpr LaunchInputs chance() { return {1ULL << 62U}; }

    [[nodiscard]] constexpr bool meets(LaunchInputs other) const { return (bits & other.bits) != 0; }
    [[nodiscard]] constexpr bool hasParameter(std::size_t index) const { return meets(parameter(index)); }
    constexpr LaunchInputs operator|(LaunchInputs other) const { return {bits | other.bits}; }
    constexpr LaunchInputs& operator|=(LaunchInputs other) { return *this = *this | other; }
    bool operator==(const LaunchInputs&) const = default;
};

}  // namespace clcheck
