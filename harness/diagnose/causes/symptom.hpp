#pragma once

#include "core/results/result.hpp"

namespace clcheck {

/// A finding among those of all runs that are grouped together.
struct Symptom {
    const Finding& finding;
    RunResult& run;
    std::size_t index;  ///< Among the run's findings.

    /// The line to change. A host call has none without debug information.
    [[nodiscard]] const Location& place() const {
        return finding.origin && finding.origin->location.line != 0 ? finding.origin->location : finding.location;
    }
    [[nodiscard]] bool isError() const { return finding.severity == Severity::Error; }
    [[nodiscard]] bool sharesRunWith(const Symptom& other) const { return &run == &other.run; }
};

/// Whether the host and the kernel disagree about a type.
inline bool isAboutTypes(const Finding& finding) {
    return finding.kind == Kind::Reinterpretation || finding.rule == Rule::HostSign ||
           finding.rule == Rule::HostScalarSign;
}

}  // namespace clcheck
