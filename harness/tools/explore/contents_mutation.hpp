#pragma once

#include "tools/explore/dice.hpp"
#include "tools/explore/input_buffers.hpp"

namespace clcheck {

/// Makes a few random changes. Some take their numbers from `comparisons`.
void mutateContents(const InputBuffer& buffer, ContentsPatch& patch, Reach reach,
                    const std::vector<Comparison>& comparisons, Dice& dice);

/// Each of these patches also has the numbers up to a changed one at or near the buffer's end.
std::vector<ContentsPatch> repeatedAtEnd(const InputBuffer& buffer, const ContentsPatch& patch, Reach reach);

}  // namespace clcheck
