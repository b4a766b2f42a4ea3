#pragma once

#include <string>
#include <vector>

#include "tools/cli/shared_options.hpp"
#include "tools/run/job.hpp"
#include "tools/run/scheduler.hpp"
#include "tools/run/selection.hpp"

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
    [[nodiscard]] std::vector<std::string> reproduceOptions(const DeviceChoice& chosen) const;
};

/// All but --seed, whose meaning differs.
void addCaseOptions(Command& command, CaseOptions& options);

/// --seed, --local, --refill, --edges, --put and --ignore-expected.
void addInputOptions(Command& command, Overrides& overrides);

/// Reads "8,4". Throws Error.
Shape parseNumberList(const std::string& text, std::uint64_t least);

/// The case that a file is or a folder holds. Throws Error when there are several.
std::filesystem::path onlyCaseFile(std::string_view commandName, const std::string& path);

}  // namespace clcheck
