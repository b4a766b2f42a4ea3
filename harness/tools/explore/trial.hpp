#pragma once

#include <algorithm>
#include <vector>

#include "cases/read/overrides.hpp"
#include "core/results/coverage.hpp"
#include "core/results/finding.hpp"
#include "engine/replay/searched_launches.hpp"

namespace clcheck {

/// One input of a search, and how it runs.
struct Trial {
    Overrides input;
    SearchForm form = SearchForm::Watched;
    std::uint64_t watch = 0;
    double limitSeconds = 0;         ///< For each launch, if it is not 0, in place of the worker's longer limit.
    std::vector<std::size_t> edits;  ///< Those to challenge with the input, if it passes.
};

struct TrialWarning {
    Kind kind = Kind::Suspicious;
    Location location;
};

struct TrialOutcome {
    std::string refusal;                 ///< Why it did not run: it does not fit the case's data or the device.
    std::vector<Finding> faults;         ///< Those that fail the variant.
    std::vector<TrialWarning> warnings;  ///< Of an input that passes.
    bool isReferenceLate = false;
    std::vector<LineCoverage> coverage;
    std::vector<Comparison> comparisons;
    std::vector<std::size_t> failingEdits;
    std::vector<KernelSignature> signatures;  ///< Only for the first input of a build.
    bool endsWorker = false;

    /// One of that kind at that place.
    [[nodiscard]] bool has(const Finding& fault) const;
};

/// In two's complement.
inline std::uint64_t bitsOfInteger(Number number) {
    return number < 0 ? static_cast<std::uint64_t>(static_cast<std::int64_t>(number))
                      : static_cast<std::uint64_t>(std::min<Number>(number, UINT64_MAX));
}

/// The same for equal inputs.
std::uint64_t fingerprintOf(const Overrides& input);

}  // namespace clcheck
