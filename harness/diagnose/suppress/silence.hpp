#pragma once

#include <string_view>
#include <vector>

#include "core/results/result.hpp"
#include "diagnose/suppress/suppression.hpp"

namespace clcheck {

/// Moves to `run.silenced` the findings that a suppression, or a `clcheck: ignore` comment in `run.sources`, covers.
/// What is already there counts against the suppressions, so give each call for a run the same ones.
/// Call it before anything keeps indices into `run.findings`.
void silence(RunResult& run, std::string_view kernel, const std::vector<Suppression>& suppressions = {});

}  // namespace clcheck
