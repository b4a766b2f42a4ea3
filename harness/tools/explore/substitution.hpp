#pragma once

#include "tools/explore/dice.hpp"
#include "tools/explore/input_buffers.hpp"

namespace clcheck {

/// A comparison has met `seen`, and would go another way with `wanted`.
struct Substitution {
    Number seen = 0;
    Number wanted = 0;
    Scalar type = Scalar::Int;
    bool isOfEquality = false;
    bool isOfConstant = false;  ///< The kernel's text has the number that it is compared with.
};

/// Those that would make the operands equal or, for an order, also pass each other.
std::vector<Substitution> substitutionsFor(const Comparison& comparison, const std::pair<Number, Number>& operands);

/// Patches that put the wanted number where the buffer holds the seen one: as a number, or as bytes in either order.
std::vector<ContentsPatch> substitute(const Substitution& substitution, const InputBuffer& buffer,
                                      const ContentsPatch& patch, Reach reach, Dice& dice);

}  // namespace clcheck
