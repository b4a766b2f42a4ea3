#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/results/finding.hpp"

namespace clcheck {

/// The errors in a driver's build log; always at least one. Drivers give the main source a name of their own, so every
/// name that does not end like a key of `files` means `mainSource`.
std::vector<Finding> findingsInBuildLog(const std::string& log, const std::string& mainSource,
                                        const std::map<std::string, std::string>& files);

}  // namespace clcheck
