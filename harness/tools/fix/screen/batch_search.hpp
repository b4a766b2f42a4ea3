#pragma once

#include <functional>

#include "tools/fix/screen/switched_source.hpp"

namespace clcheck::fix {

/// How the search sees the device. The loss of a run that crashes or hangs is infinite.
struct Measures {
    /// On the first input, which is one that fails. It may come from memory.
    std::function<double(const Picks&)> loss;
    /// Differences from the expected values there; none when the run fails.
    std::function<std::vector<double>(const Picks&)> residuals;
    std::function<bool(const Picks&)> holdsOnOtherInputs;
    /// Of a new run without candidates, which shows whether a stray write has harmed the worker.
    std::function<double()> freshLoss;
};

/// Tries each candidate, fits their open numbers, and if none is right on its own, combines those that help.
/// Its findings are the measures that it has asked for.
void searchBatch(std::span<const Candidate> batch, const SwitchedSource& source, const Measures& measures);

/// An edit that costs more than another by over this much is no alternative to it.
inline constexpr int alternativeMargin = 8;

/// A share of the loss that is worth an edit.
inline constexpr double worthwhileLoss = 0.85;

}  // namespace clcheck::fix
