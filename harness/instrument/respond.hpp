#pragma once

#include "protocol/checked_source.hpp"
#include "protocol/request.hpp"

namespace clcheck {

InstrumentResponse respond(const InstrumentRequest& request);

}  // namespace clcheck
