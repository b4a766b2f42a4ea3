#pragma once

#include "compiler/rewrite/rewriter.hpp"

// Observers that look for no fault. Each is idle unless the request's Observation is its own.
namespace clcheck {

std::unique_ptr<Observer> markCoverage(Rewriter& rewriter);
std::unique_ptr<Observer> logComparisons(Rewriter& rewriter);
std::unique_ptr<Observer> recordSteps(Rewriter& rewriter);
std::unique_ptr<Observer> takeSurvey(Rewriter& rewriter);
std::unique_ptr<Observer> probeRounding(Rewriter& rewriter);
std::unique_ptr<Observer> watchNonFinite(Rewriter& rewriter);

}  // namespace clcheck
