#pragma once

#include <functional>

#include "cases/read/overrides.hpp"
#include "cases/read/variant.hpp"
#include "engine/replay/launchers.hpp"

namespace clcheck {

/// An input on which the variant has just passed, in the search's worker.
struct PassedInput {
    const Overrides& input;
    const Variant& variant;
    const DeviceSession& session;
    /// With its contents, and with `expected` as the reference gave it.
    const Recording& recording;
    /// Runs another form of the variant on this input, such as `Draft::variant(input)`, and says whether `run` would
    /// fail it. Its builds are kept, under its folder.
    std::function<bool(const Variant&)> fails;
};

/// Says whether the edit with this number fails on the input. It runs in the worker, where what it has captured lasts
/// from input to input, so one build with many switched edits can serve. A crash or a hang counts as a failure, and the
/// next worker starts with the captures as the caller has them.
using Challenge = std::function<bool(const PassedInput&, std::size_t edit)>;

}  // namespace clcheck
