#pragma once

#include "core/protocol/edit_request.hpp"
#include "tools/fix/patch/patch.hpp"
#include "tools/fix_program/program_edit.hpp"

namespace clcheck::fix {

/// A build from which the program launches kernels.
struct UsedBuild {
    SeenSource source;
    InstrumentRequest request;
    ProgramDescription description;
};

/// The program's kernels, as the device's compiler sees them.
struct KernelSources {
    std::map<std::string, UsedBuild> builds;  ///< By the key of the source.
    Files files;

    /// Null when its source is not known.
    [[nodiscard]] const KernelSignature* signatureOf(const SeenCall& launch) const;
    /// Builds the really edited text in place of each source that the candidate changes. Edited headers go to `folder`.
    [[nodiscard]] EditPlan planFor(const Candidate& candidate, const std::filesystem::path& folder) const;
    /// The name of a parameter of a kernel that is used without the candidate, and not with it.
    [[nodiscard]] std::optional<std::string> parameterLeftUnused(const Candidate& candidate) const;
};

/// It loads a driver, and so belongs in a job.
KernelSources readKernelSources(const std::vector<SeenCall>& calls);

/// What the instrumenter proposes for the launched kernels, given what the checks have found. Throws Error.
std::vector<Candidate> listKernelCandidates(const KernelSources& sources, const std::vector<SeenCall>& calls,
                                            const std::vector<Finding>& findings);

/// One edit for each candidate, or for each usual value of its open number.
std::vector<ProgramEdit> editsOfCandidates(const std::vector<Candidate>& candidates);

}  // namespace clcheck::fix
