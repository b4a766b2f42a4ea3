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
    ApiMisuse,
    HostMemory,
    Ordering,
    LaunchShape,
    NonFinite,
};

/// In the order of Kind.
inline constexpr std::array<std::string_view, 23> kindNames{
    "out-of-bounds",    "overflow",         "truncation",  "signedness",   "reinterpretation",
    "uninitialized",    "division-by-zero", "misaligned",  "race",         "barrier-divergence",
    "unwritten-output", "mismatch",         "build-error", "launch-error", "crash",
    "timeout",          "suspicious",       "unchecked",   "api-misuse",   "host-memory",
    "ordering",         "launch-shape",     "non-finite"};

/// These are about a host program, which a case does not have.
constexpr bool isAboutHost(Kind kind) {
    return kind == Kind::ApiMisuse || kind == Kind::HostMemory || kind == Kind::Ordering;
}

std::string_view nameOf(Kind kind);
std::optional<Kind> parseKind(std::string_view name);

}  // namespace clcheck
