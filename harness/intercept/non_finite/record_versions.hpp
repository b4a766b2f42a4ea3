#pragma once

#include "intercept/non_finite/versions.hpp"
#include "intercept/session/sighting_files.hpp"

namespace clcheck::layer {

/// The commands that lead to the version's output, from as late as finite contents are known. Call it without the
/// model's lock. The result has no values yet.
NonFiniteSighting recordVersion(const VersionPointer& version);

}  // namespace clcheck::layer
