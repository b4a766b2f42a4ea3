#pragma once

#include "core/protocol/checked_source.hpp"
#include "core/protocol/request.hpp"

namespace clcheck {

InstrumentResponse respond(const InstrumentRequest& request);

}  // namespace clcheck
