#pragma once

#include "core/results/result.hpp"
#include "diagnose/suppress/suppression.hpp"
#include "intercept/session/kernel_log.hpp"
#include "intercept/session/test_runs.hpp"
#include "tools/exec/child_process.hpp"
#include "tools/exec/host_types/host_types.hpp"
#include "tools/expect/examine_expectations.hpp"

namespace clcheck {

/// Gives the session its folder, and puts there what the layer reads when it loads. Throws Error.
void openSession(Session& session, const std::filesystem::path& folder, const std::vector<Suppression>& suppressions);

/// What the layer has left in a session's folder when the program is over, with the verdicts.
class SessionResults {
public:
    /// Fills all but `session`, `ending` and `examination`. Throws Error.
    void gather(const std::vector<std::string>& command, const std::vector<Suppression>& suppressions, bool hasLoader);

    /// Lines that say what has kept clcheck from seeing all of the program.
    [[nodiscard]] std::string remarks() const;

    Session session;
    Ending ending;
    Examination examination;
    std::vector<LoggedKernel> kernels;
    HostTypeFindings hostTypes;
    std::vector<TestRun> testRuns;
    std::vector<RunResult> runs;  ///< It begins with those of `testRuns`.
    std::string coverage;
    /// False when the run says nothing about the program, not even by an error that is the reason.
    bool isTelling = true;

private:
    std::vector<std::string> warnings_;
    std::string whyUnknown_;
};

}  // namespace clcheck
