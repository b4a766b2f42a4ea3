#pragma once

#include <memory>

#include "engine/checked/launch_shape.hpp"
#include "engine/proof/prover.hpp"

namespace clcheck {

/// What the host asks about a launch, besides its checks.
struct HostQuestions {
    std::vector<std::size_t> partlyWritten;  ///< The arguments whose reach it needs.
    std::vector<std::size_t> footprintArguments;
};

/// What the host has found out about a launch by itself.
struct Settlement {
    std::shared_ptr<const KernelSlice> slice;
    proof::Proof proof;

    /// What can change the findings of a run of the residue with these maps and footprints.
    [[nodiscard]] LaunchInputs inputsOfRun(const std::vector<Argument>& arguments,
                                           const std::vector<std::size_t>& footprintArguments,
                                           const std::vector<unsigned>& unreachedMarks) const;
    /// By argument: whether such a run needs its stores to be made, so that it must write to a copy.
    [[nodiscard]] std::vector<bool> storesNeeded(const KernelSignature& signature,
                                                 const std::vector<Argument>& arguments, LaunchInputs inputs) const;
    /// Whether the residue has local memory, and each group uses that as the first one does.
    [[nodiscard]] bool firstGroupStandsForAll(const KernelSignature& signature) const;
    [[nodiscard]] Residue residueBesidesLocalMemory() const;
    /// Of all checks in the kernel's text, about how many the residue has.
    [[nodiscard]] double shareOf(const Residue& residue) const;
};

proof::LaunchFacts factsForProof(const KernelSignature& signature, const LaunchShape& shape,
                                 const HostQuestions& questions);

}  // namespace clcheck
