#pragma once

#include "tools/fix/subject.hpp"

namespace clcheck::fix {

/// An input with other values for a scalar, a param or a list of numbers that `explore` leaves alone.
/// The case does not say whether they are legal.
struct Variation {
    std::string name;
    Overrides input;
    bool isTied = false;           ///< The value may have to agree with another, as a size or an index does.
    bool variesWithEqual = false;  ///< Other inputs change it too, but always together with an equal one.
    bool isFollowed = false;       ///< The reference accepts it, and gives another output for it.
    bool isData = false;           ///< It changes a buffer, whose numbers may well be indices that are illegal now.
    std::optional<Number> value;   ///< If it is a single number.
    bool endsReference = false;    ///< The reference gives that many elements as before, and leaves the rest alone.

    /// Whether a wrong output speaks against a patch.
    [[nodiscard]] bool judges() const { return isFollowed && !isTied; }
};

/// Those that the case spells out for a scalar or an input.
std::vector<Number> numbersIn(const ArgumentSpec& argument);

/// Variations of `base` for all that stays the same, or stays equal to something else, on the `explored` inputs.
std::vector<Variation> listVariations(const Subject& subject, const Overrides& base,
                                      const std::vector<Overrides>& explored);

/// Runs the reference alone to set `isFollowed` and `endsReference`. Throws Error.
void askReference(const Subject& subject, const Overrides& base, std::vector<Variation>& variations);

}  // namespace clcheck::fix
