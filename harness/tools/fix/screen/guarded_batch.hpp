#pragma once

#include "core/protocol/edit_request.hpp"
#include "tools/fix/screen/switched_source.hpp"

namespace clcheck::fix {

/// A batch as it was built: one guarded text for each of the programs, and those it had to leave out.
struct GuardedBatch {
    std::vector<EditResponse> programs;
    std::set<std::size_t> dropped;
};

/// `files` are those that the programs are made of. Throws Error.
GuardedBatch guardBatch(const SwitchedSource& source, const std::vector<InstrumentRequest>& programs,
                        const Files& files);

}  // namespace clcheck::fix
