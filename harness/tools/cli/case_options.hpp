#pragma once

#include <string>
#include <vector>

#include "tools/cli/shared_options.hpp"
#include "tools/init/kernel_file.hpp"
#include "tools/run/job.hpp"
#include "tools/run/scheduler.hpp"
#include "tools/run/selection.hpp"

namespace clcheck {

/// The options that `run` and `explore` share.
struct CaseOptions {
    Selection selection;
    KernelChoice bareKernel;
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

/// --kernel and --options.
void addKernelOptions(Command& command, KernelChoice& choice);

/// The case that a file is. For a source, one that is guessed for each chosen kernel, of which it prints a summary if
/// `tells`. Throws Error.
std::vector<CaseFile> openCases(const std::filesystem::path& path, const KernelChoice& choice, bool tells = true);

/// The one that a file gives or a folder holds. Throws Error when there are several.
CaseFile openOnlyCase(std::string_view commandName, const std::string& path, const KernelChoice& choice);

}  // namespace clcheck
