#pragma once

#include <span>

#include "cases/read/case_file.hpp"
#include "engine/rounding/runs_in_double.hpp"

namespace clcheck {

/// Finds what the variants of a case that have no reference are compared with.
class PeerFinder {
public:
    PeerFinder(const CaseFile& file, const Overrides& overrides)
        : file_(file), overrides_(overrides), candidates_(file.variantsWithoutOracle(overrides)) {}

    [[nodiscard]] std::vector<Variant> of(const VariantId& id, const Variant& variant) const;

private:
    const CaseFile& file_;
    const Overrides& overrides_;
    std::vector<VariantId> candidates_;
};

/// Adds a warning for each output that agrees with neither of the first two peers that run without a finding. Of
/// three variants, only the odd one out gets it so. It comes last: the record stands if a peer crashes or hangs.
void compareWithPeers(std::span<const Variant> peers, const ReplayContext& context, const PassOutputs& outputs,
                      RunsInDouble& runsInDouble);

}  // namespace clcheck
