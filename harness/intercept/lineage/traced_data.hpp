#pragma once

#include "intercept/lineage/deliveries.hpp"

// Keeps what `clcheck trace` asks about, and saves it when the process ends.
namespace clcheck::layer {

/// For each buffer of each launch, with the model's lock. `argument` is the launch's view of it.
void offerForTrace(const Delivery& storage, Lineage argument, Span part, std::uint64_t launch);

/// An expectation knows the shape and the type of its data better than a kernel does.
void describeForTrace(const Delivery& delivery, const RecordedBuffer& data);

}  // namespace clcheck::layer
