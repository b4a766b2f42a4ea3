#pragma once

#include <filesystem>
#include <string>

#include "core/results/result.hpp"

namespace clcheck {

/// Where a file that a location names was when the run was made.
std::filesystem::path absoluteSourcePath(const RunResult& run, const std::string& file);

/// A path that opens from the working directory if the file is there; else the name as it is.
std::string shownSourcePath(const RunResult& run, const std::string& file);

/// The root of the Git checkout that holds the run's kernel, or else the working directory.
std::filesystem::path repositoryRootOf(const RunResult& run);

}  // namespace clcheck
