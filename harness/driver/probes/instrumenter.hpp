#pragma once

#include "core/protocol/checked_source.hpp"
#include "core/protocol/request.hpp"

namespace clcheck {

/// Asks clcheck-instrument, or the cache of its answers. Should it crash, the response says so in `checked.failure`.
InstrumentResponse askInstrumenter(const InstrumentRequest& request);

}  // namespace clcheck
