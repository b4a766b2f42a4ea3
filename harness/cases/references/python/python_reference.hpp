#pragma once

#include <sys/types.h>

#include "cases/references/python/interpreter.hpp"
#include "cases/references/reference_runner.hpp"

namespace clcheck {

struct PythonOutcome {
    std::optional<Finding> failure;  ///< As runReference gives it.
    std::optional<int> death;        ///< The status from waitpid, if the interpreter ended before the reference did.
    double seconds = 0;
};

/// A reference in the first interpreter that has NumPy. Throws Error when there is none, or the file is no reference.
class PythonReference {
public:
    /// None of the reference's own code runs yet.
    explicit PythonReference(std::filesystem::path source);

    [[nodiscard]] pid_t id() const { return python_->id(); }
    /// Loads the file anew, so that nothing of an earlier run is left in it.
    PythonOutcome run(const std::vector<ReferenceArgument>& arguments,
                      const std::map<std::string, std::int64_t>& params, bool isInDouble = false);

private:
    std::filesystem::path source_;
    std::optional<PythonProcess> python_;
};

}  // namespace clcheck
