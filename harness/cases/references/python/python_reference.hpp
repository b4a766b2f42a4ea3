#pragma once

#include <sys/types.h>

#include <functional>

#include "cases/references/reference_runner.hpp"

namespace clcheck {

struct PythonOutcome {
    std::optional<Finding> failure;  ///< As runReference gives it.
    std::optional<int> death;        ///< The status from waitpid, if the interpreter ended before the reference did.
    double seconds = 0;
};

/// Runs a reference in the first interpreter that has NumPy, and calls `onStart` with its process before the
/// reference's own code runs. Throws Error when there is none, or the file is no reference.
PythonOutcome runPythonReference(const std::filesystem::path& source, const std::vector<ReferenceArgument>& arguments,
                                 const std::map<std::string, std::int64_t>& params,
                                 const std::function<void(pid_t)>& onStart);

}  // namespace clcheck
