#pragma once

#include "fix/subject.hpp"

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
    /// Some of those two lists, which need no further compilation.
    std::vector<Overrides> forScreening;
};

Inputs chooseInputs(const Subject& subject);

/// As options of `clcheck run`.
std::string describe(const Overrides& input);

}  // namespace clcheck::fix
