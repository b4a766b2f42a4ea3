#pragma once

#include "tools/fix_program/baseline.hpp"

// An edit can make a program pass by keeping its check from seeing the result. These run it, and so belong in a job.
namespace clcheck::fix {

/// In the buffers of floats that the kernels write, after the first launches.
std::uint64_t countNans(const Program& program, const Baseline& baseline, EditPlan plan, Purpose purpose);

/// For a plan with which the program passes. Empty when its check still depends on what the kernels compute.
std::string whyCheckIsBlind(const Program& program, const Baseline& baseline, const EditPlan& plan, Purpose purpose);

}  // namespace clcheck::fix
