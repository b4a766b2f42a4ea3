#pragma once

#include <string>
#include <vector>

#include "model/result.hpp"

namespace clcheck {

struct SavedResults {
    std::string origin;
    std::vector<RunResult> runs;
};

/// Joins shards, devices and machines, and keeps each case's runs together. When a file repeats a variant on a device
/// of the same name, it is from another machine or another day, and its origin is added to the device's name.
std::vector<RunResult> mergeResults(std::vector<SavedResults> files);

}  // namespace clcheck
