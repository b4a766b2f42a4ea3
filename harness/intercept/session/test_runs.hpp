#pragma once

#include <filesystem>
#include <vector>

#include "core/results/result.hpp"

// `clcheck attach` takes findings out of a session while the program runs, and leaves finished runs in their place.

namespace clcheck {

/// What has become of a run's errors.
enum class Telling : char {
    Told = 't',      ///< The program has shown them.
    Untold = 'u',    ///< No test could take them.
    Expected = 'e',  ///< Their test is marked as one that fails.
};

struct TestRun {
    RunResult run;
    Telling telling = Telling::Told;
};

/// The folder of one `clcheck attach`, for which `collectTestRuns` waits.
class AttachedFolder {
public:
    /// Makes it below `parent`. Throws Error.
    explicit AttachedFolder(const std::filesystem::path& parent);
    ~AttachedFolder() { finish(); }
    AttachedFolder(const AttachedFolder&) = delete;
    AttachedFolder& operator=(const AttachedFolder&) = delete;

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

    /// Moves the findings so far into a folder of their own, and gives that. The layer then counts a repeat as new.
    /// The findings of the last call are gone.
    [[nodiscard]] std::filesystem::path takeFindings(bool hasProcessEnded) const;
    void keep(const TestRun& run) const;
    /// Nobody need wait for it any more.
    void finish();

private:
    std::filesystem::path path_;
    int lock_ = -1;
};

/// The runs that are kept in and below the folder, in the order in which they were made. Findings below it that
/// nobody has taken are moved into it.
std::vector<TestRun> collectTestRuns(const std::filesystem::path& folder);

}  // namespace clcheck
