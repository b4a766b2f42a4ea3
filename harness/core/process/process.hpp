#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace clcheck {

struct ProcessResult {
    int status = 0;  ///< The exit status, or 128 plus the signal that ended the process.
    std::string output;
    std::string errors;
};

/// Runs a program, found on PATH, to its end. No shell is involved. Throws Error when it cannot be started.
ProcessResult runProcess(const std::vector<std::string>& command, std::string_view input = {});

}  // namespace clcheck
