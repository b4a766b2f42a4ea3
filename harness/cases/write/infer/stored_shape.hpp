#pragma once

#include "engine/recording/recording.hpp"

namespace clcheck {

/// Gives a flat buffer of numbers the rows that the indices of its last writer show, if they agree. True if it has.
bool giveStoredShape(Recording& recording, std::size_t buffer);

}  // namespace clcheck
