#pragma once

#include "core/process/worker.hpp"
#include "tools/run/job.hpp"

namespace clcheck {

/// Sources and their -I options are relative to the case. Folders in the environment must keep their meaning.
void enterCaseFolder(const std::filesystem::path& folder);

/// A worker's whole task: builds, launches, compares, and sends phases and results. It changes the current folder.
/// Throws Error when the case does not fit its kernel.
void executeJob(const Job& job, const RunSettings& settings, const Channel& channel);

}  // namespace clcheck
