#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "core/results/check_set.hpp"

namespace clcheck {

using Environment = std::map<std::string, std::string>;

/// What the threads of a CPU device get.
inline constexpr std::size_t kernelStackBytes = 256 << 20;

/// Holds the names of the platforms, one a line, when the program's own loader may list them in another order.
inline constexpr const char* platformOrderVariable = "CLCHECK_SESSION_PLATFORMS";

/// The case of the run that holds the findings which belong to no kernel.
inline constexpr const char* hostRunName = "(host)";

/// An empty file in each capture, whose sources must not pass for the program's own.
inline constexpr const char* captureMark = ".captured";

/// What `exec` tells the layer in each process of the program.
struct Session {
    std::filesystem::path folder;  ///< The layer leaves its results here.
    CheckSet checks;
    bool strict = false;
    bool announcesErrors = false;  ///< With a line on standard error, as soon as they are found.
    bool neverWaits = false;
    bool isExact = false;  ///< Warn whenever the checked kernel computes, and not only where floats could differ.
    bool countsLines = false;
    bool keepsJournal = false;  ///< For `why`, which also wants evidence that breaks no rule.
    bool keepsLineages =
        false;               ///< Of the buffers, so that an expectation can be traced. A program can ask for it too.
    std::string tracedName;  ///< For `trace`: the buffer or the kernel whose last history is to be saved.
    std::string kernels;     ///< For KernelFilter.
    std::string launches;    ///< For LaunchNumbers, as are the next two.
    std::string captureLaunches;
    std::string captureRange;
    std::filesystem::path captureFolder;
    /// Below `folder`, for the processes whose findings `clcheck attach` takes as they come.
    std::filesystem::path attachedFolder;

    [[nodiscard]] const std::filesystem::path& findingFolder() const {
        return attachedFolder.empty() ? folder : attachedFolder;
    }
    [[nodiscard]] std::filesystem::path suppressionFile() const { return folder / "suppressions.toml"; }
    /// Has a file for each expectation that was not met, and for each output with NaNs or infinities.
    [[nodiscard]] std::filesystem::path expectationFolder() const { return findingFolder() / "expectations"; }
    /// Lists the cases that were captured, one a line.
    [[nodiscard]] std::filesystem::path captureList() const { return folder / "captures"; }
};

Environment variablesOf(const Session& session);

/// Empty in a process that `exec` did not start.
std::optional<Session> inheritedSession();

/// Empty when it is not set.
std::string inheritedVariable(const std::string& name);

/// Programs hand OpenCL text, not files. This is the name that such text has until `exec` finds it a file.
std::string placeholderName(const std::string& source);
bool isPlaceholderName(const std::filesystem::path& path);

}  // namespace clcheck
