#pragma once

#include "intercept/hooks/call.hpp"

// Looks for NaNs and infinities in what the host reads, and leaves recordings of them for `exec` to replay.
namespace clcheck::layer {

/// For a read that is about to fill these addresses.
void scanOnceRead(Call& call, const Region& addresses);
/// For a map that has given these addresses.
void scanOnceMapped(Call& call, const Region& addresses);
/// At the end of each call. A read is looked at as soon as the model knows that it is over, but the driver cannot be
/// called then.
void recordSightings();

/// For data that is as the program expects it.
void withdrawSightingsOf(Span data);
/// From now on, each output counts as not seen before.
void renewSightings();

}  // namespace clcheck::layer
