#pragma once

#include <string>
#include <vector>

#include "cli/shared_options.hpp"
#include "runner/job.hpp"
#include "runner/process/scheduler.hpp"
#include "runner/selection.hpp"

namespace clcheck {

/// The options that `run` and `explore` share.
struct CaseOptions {
    Selection selection;
    std::string device;
    CheckOptions checks;
    ReportFiles reports;
    std::optional<double> timeoutSeconds;
    std::size_t workers = defaultWorkerCount();

    /// Reads the suppression files. Throws Error.
    [[nodiscard]] RunSettings settings() const;
    /// What a command that repeats one run needs beside its case, variant and overrides.
    [[nodiscard]] std::vector<std::string> replayOptions(const DeviceChoice& chosen) const;
};

/// All but --seed, whose meaning differs.
void addCaseOptions(Command& command, CaseOptions& options);

}  // namespace clcheck
