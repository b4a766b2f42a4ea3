#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace clcheck {

enum class Kind {
    OutOfBounds,
    Overflow,
    Truncation,
    Signedness,
    Reinterpretation,
    Uninitialized,
    DivisionByZero,
    Misaligned,
    Race,
    BarrierDivergence,
    UnwrittenOutput,
    Mismatch,
    BuildError,
    LaunchError,
    Crash,
    Timeout,
    Suspicious,
    Unchecked,
};

/// In the order of Kind.
inline constexpr std::array<std::string_view, 18> kindNames{
    "out-of-bounds",    "overflow",         "truncation",  "signedness",   "reinterpretation",
    "uninitialized",    "division-by-zero", "misaligned",  "race",         "barrier-divergence",
    "unwritten-output", "mismatch",         "build-error", "launch-error", "crash",
    "timeout",          "suspicious",       "unchecked"};

std::string_view nameOf(Kind kind);
std::optional<Kind> parseKind(std::string_view name);

/// The kinds that are looked for.
struct CheckSet {
    std::uint32_t bits = (1U << kindNames.size()) - 1;

    [[nodiscard]] bool has(Kind kind) const { return (bits & bit(kind)) != 0; }
    void add(Kind kind) { bits |= bit(kind); }
    void remove(Kind kind) { bits &= ~bit(kind); }
    bool operator==(const CheckSet&) const = default;

private:
    static std::uint32_t bit(Kind kind) { return 1U << static_cast<unsigned>(kind); }
};

/// Reads the value of --checks: "race,overflow" is only those, "-race" is all but that one. Throws Error.
/// The kinds that say a kernel did not run, or ran unchecked, are always in the set.
CheckSet parseChecks(std::string_view list);

}  // namespace clcheck
