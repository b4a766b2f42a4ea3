#pragma once

#include "engine/proof/affine.hpp"

namespace clcheck::proof {

struct Summand {
    Wide factor = 0;
    Interval range;
};

using Summands = boost::container::small_vector<Summand, 12>;

/// Whether whole numbers from the ranges give a sum within `target`. Each step of the search takes one from
/// `stepsLeft`, and with none left the answer is yes.
bool mayReach(const Summands& summands, Interval target, std::int64_t& stepsLeft);

}  // namespace clcheck::proof
