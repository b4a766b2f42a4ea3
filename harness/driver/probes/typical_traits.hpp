#pragma once

#include "core/protocol/request.hpp"

namespace clcheck {

/// OpenCL C 1.2 with images, half and double. It needs no OpenCL library.
DeviceTraits typicalTraits(const ProgramSource& source);

}  // namespace clcheck
