#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/results/fix.hpp"

namespace clcheck {

/// One small mistake that `clcheck mutate` has made.
struct Mutant {
    Location location;
    std::string message;
    std::string sort;  ///< Such as "off-by-one".
    std::vector<FixEdit> edits;
    bool isCaught = false;
    bool wasTried = false;
    std::string caughtBy;  ///< A kind of finding.
    std::string remark;    ///< Why it was not noticed, where that is known.
    std::string witness;   ///< A command that passes without it and fails with it.
};

struct MutationScore {
    std::optional<double> percent;  ///< Of all mutants, tried or not. Empty when the notes say why there is none.
    std::uint64_t caught = 0;
    std::uint64_t untried = 0;
    // These two are no mutants.
    std::uint64_t withoutEffect = 0;
    std::uint64_t notCompiling = 0;
    // What it has cost.
    std::uint64_t sharedBuilds = 0;
    std::uint64_t ownRuns = 0;
    double seconds = 0;
    std::vector<std::string> notes;
};

}  // namespace clcheck
