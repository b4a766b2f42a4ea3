#pragma once

#include "instrument/frontend/parsed_program.hpp"
#include "protocol/checked_source.hpp"
#include "protocol/request.hpp"

namespace clcheck {

/// The checked source of the requested kernel, or the reason why there is none.
CheckedSource instrumentKernel(const ParsedProgram& program, const InstrumentRequest& request);

}  // namespace clcheck
