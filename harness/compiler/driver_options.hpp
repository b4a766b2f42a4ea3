#pragma once

#include "compiler/frontend/parsed_program.hpp"

namespace clcheck {

/// The options that the kernel's checked form is built with. That is one unit, so this throws Unsupported where the
/// kernel computes with floats in several units whose options for that differ.
std::string driverOptionsFor(const ParsedProgram& program, const clang::FunctionDecl* kernel);

}  // namespace clcheck
