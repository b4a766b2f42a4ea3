#pragma once

#include "compiler/frontend/parsed_program.hpp"
#include "core/protocol/program_variables.hpp"

namespace clcheck {

/// Empty for a program whose kernels keep nothing between launches.
VariableHome describeVariableHome(const ParsedProgram& program);

}  // namespace clcheck
