#pragma once

#include "compiler/frontend/parsed_program.hpp"
#include "core/protocol/checked_source.hpp"
#include "core/protocol/request.hpp"

namespace clcheck {

/// The checked source of the requested kernel, or the reason why there is none.
CheckedSource instrumentKernel(const ParsedProgram& program, const InstrumentRequest& request);

/// Empty for a kernel that cannot be checked.
std::optional<KernelSlice> sliceKernel(const ParsedProgram& program, const InstrumentRequest& request);

/// Empty for a kernel that cannot be followed.
std::optional<KernelOutline> outlineKernel(const ParsedProgram& program, const InstrumentRequest& request);

}  // namespace clcheck
