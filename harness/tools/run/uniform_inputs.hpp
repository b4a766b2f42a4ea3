#pragma once

#include "cases/read/variant.hpp"
#include "core/results/result.hpp"

namespace clcheck {

/// Notes the inputs whose elements are all the same, so that no output can show which of them a kernel reads. One that
/// the case's author has spelt out so is left alone, unless there is no other and the outputs are compared.
void noteUniformInputs(const Variant& variant, const Recording& recording, RunResult& result);

}  // namespace clcheck
