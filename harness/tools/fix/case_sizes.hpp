#pragma once

#include <set>

#include "cases/read/make_recording.hpp"
#include "core/protocol/edit_request.hpp"
#include "tools/fix/draft.hpp"

namespace clcheck::fix {

/// Says how a kernel can compute the sizes of its buffers and of its launch, by the case's own expressions.
/// An expression stands for a size only if the two stay equal while each param changes in turn.
class CaseSizes {
public:
    /// `text` is that of the draft's case file.
    CaseSizes(const Draft& draft, const Overrides& input, const std::string& text);

    /// Fills in the sizes of facts that have their integers.
    void describe(const Recording& recording, std::size_t launch, LaunchFacts& facts) const;

private:
    std::vector<Variant> samples_;  ///< The first is on the input itself.
    std::set<std::string> expressions_;
};

}  // namespace clcheck::fix
