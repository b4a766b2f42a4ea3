#pragma once

#include "core/support/files.hpp"
#include "tools/exec/session_results.hpp"

namespace clcheck {

/// How to run a program under the layer.
struct ProgramOptions {
    std::vector<std::string> command;
    Session session;  ///< Without its folder.
    std::vector<Suppression> suppressions;
    std::string loader;
    std::optional<double> timeout;
    Examination examination;
};

/// One run of a program under the layer, and its results. The session's files last as long as this does.
class WatchedProgram : public SessionResults {
public:
    /// Runs it. Throws Error.
    explicit WatchedProgram(const ProgramOptions& options);

    /// To standard error: how it ended, and what has kept clcheck from seeing all of it.
    void printRemarks() const;

private:
    TemporaryDirectory folder_;
    ProgramKeeper keeper_{std::filesystem::absolute(folder_.path())};
};

}  // namespace clcheck
