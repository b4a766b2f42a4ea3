#pragma once

#include <string_view>
#include <vector>

#include "core/results/result.hpp"
#include "diagnose/suppress/suppression.hpp"

namespace clcheck {

/// Moves to `run.silenced` the findings that a suppression, or a `clcheck: ignore` comment in `run.sources`, covers.
/// Call it before anything keeps indices into `run.findings`.
void silence(RunResult& run, std::string_view kernel, const std::vector<Suppression>& suppressions = {});

/// The narrowest suppressions that cover the run's findings.
std::vector<Suppression> suppressionsFor(const RunResult& run, std::string_view kernel);

}  // namespace clcheck
