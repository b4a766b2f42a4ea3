#pragma once

#include <functional>
#include <optional>

#include "core/process/worker.hpp"
#include "tools/exec/watched_program.hpp"

namespace clcheck::fix {

/// The program to fix, and the means for it.
struct Program {
    ProgramOptions options;
    std::optional<std::string> pattern;  ///< For its output. Without one, its status and its expectations judge it.
    /// They take their types from the kernels that made the data, so each run must follow the program's commands.
    bool hasExpectations = false;
    std::filesystem::path loader;
    std::filesystem::path scratchFolder;
    int inputFile =
        -1;  ///< A descriptor of the file that each run reads from its start. Without one, it reads nothing.
    std::size_t workers = 1;
    double budgetSeconds = 60;
    Clock::time_point start = Clock::now();
    std::function<void(const std::string&)> onProgress = [](const std::string&) {};
    /// Told what each step of the search gave.
    std::function<void(const std::string&)> onStep = [](const std::string&) {};
};

}  // namespace clcheck::fix
