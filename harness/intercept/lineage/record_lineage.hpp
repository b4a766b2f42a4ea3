#pragma once

#include "intercept/lineage/deliveries.hpp"
#include "intercept/session/expectation_files.hpp"

namespace clcheck::layer {

/// The parameter by which a kernel knows the buffer. Null when none has had it.
const Parameter* parameterOf(const Lineage& lineage);
/// The same with the type of an image's pixels, which its parameter does not say.
std::optional<Parameter> typedParameterOf(const Delivery* delivery);

/// The commands that lead to the pieces, which end up in a buffer like `data`.
RecordedData recordLineage(const std::vector<DeliveredPiece>& pieces, const RecordedBuffer& data);

}  // namespace clcheck::layer
