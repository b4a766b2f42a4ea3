#pragma once

#include <array>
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

}  // namespace clcheck
