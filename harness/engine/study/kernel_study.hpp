#pragma once

#include "core/protocol/checked_source.hpp"
#include "diagnose/faults/launch_sizes.hpp"
#include "engine/proof/prover.hpp"
#include "engine/recording/recording.hpp"

namespace clcheck {

/// A place where a kernel reads or writes one object.
struct StudiedAccess {
    int parameter = -1;            ///< The one that points to the object.
    std::uint64_t objectSize = 0;  ///< Of an object without a parameter.
    std::size_t size = 1;
    IndexFormula offset;
    bool followsData = false;
};

/// What the text of a recorded launch's kernel says about its memory. It loads no driver, and knows nothing of a
/// kernel that Clang cannot read.
class KernelStudy {
public:
    /// It serves all launches of the kernel with the same `storagesOf`.
    KernelStudy(const ProgramSource& source, const RecordedLaunch& launch);

    /// Whatever the buffers hold. The arguments in `partlyWritten` get a reach.
    [[nodiscard]] proof::Proof prove(const RecordedLaunch& launch, const std::vector<bool>& partlyWritten) const;

    std::vector<StudiedAccess> accesses;
    std::optional<KernelSlice> slice;
};

/// For each argument, the first that has the same buffer.
std::vector<unsigned> storagesOf(const RecordedLaunch& launch);

LaunchSizes sizesOfLaunch(const RecordedLaunch& launch);

/// Empty for the check of a map.
std::optional<Rule> ruleOf(const slice::Check& check);
bool isOpen(const slice::Check& check, const Residue& residue);

}  // namespace clcheck
