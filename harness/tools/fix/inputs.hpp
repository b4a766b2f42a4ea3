#pragma once

#include "tools/fix/variations.hpp"

namespace clcheck::fix {

/// What can say that an output is right.
enum class Oracle { None, ExpectedValues, Reference };

/// The inputs on which a variant's patches are tried.
struct Inputs {
    Oracle oracle = Oracle::None;
    Overrides own;
    std::optional<Overrides> small;   ///< For the search, where the case's own is large.
    std::vector<Overrides> seeds;     ///< Other data of the same size.
    std::vector<Overrides> explored;  ///< As `clcheck explore` would pick them.
    std::vector<Variation> variations;
    /// Some of those three lists, which need no further compilation.
    std::vector<Overrides> forScreening;
    Overrides base;                  ///< What the three lists differ from.
    std::vector<std::string> sizes;  ///< The params that are sizes.
};

Inputs chooseInputs(const Subject& subject);
/// Adds the variations, which takes runs of the reference. Throws Error.
void addVariations(const Subject& subject, Inputs& inputs);

/// As options of `clcheck run`.
std::string describe(const Overrides& input);

}  // namespace clcheck::fix
