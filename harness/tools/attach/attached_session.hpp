#pragma once

#include <memory>
#include <set>

#include "core/support/files.hpp"
#include "tools/exec/session_results.hpp"

namespace clcheck {

struct AttachOptions {
    std::vector<std::string> command;  ///< The program's, for finding the files of its kernels.
    CheckSet checks;
    bool strict = false;
    std::vector<Suppression> suppressions;
    std::string loader;
    bool hasHeapHook = false;
};

/// All empty between tests.
struct RunningTest {
    std::string id;
    std::string file;
    std::string reproduce;
};

/// The session of a program that is running already. Under `exec`, or below another such program, it is a part of that
/// session, whose settings then hold as well.
class AttachedSession {
public:
    /// Throws Error.
    explicit AttachedSession(AttachOptions options);

    /// What the program must set before its first OpenCL call.
    [[nodiscard]] const Environment& variables() const { return variables_; }
    /// What it must load before its own loader. Empty if that will do.
    [[nodiscard]] const std::filesystem::path& loader() const { return loader_; }
    [[nodiscard]] const Session& session() const { return session_; }
    [[nodiscard]] bool isOutermost() const { return ownFolder_ != nullptr; }

    /// The runs with findings since the last call, which are put down to `test`. Throws Error.
    std::vector<RunResult> take(Telling telling, bool hasProcessEnded = false);
    /// After `finish` and the end of the process: the runs with a finding that no earlier call has given.
    [[nodiscard]] std::vector<RunResult> takeUnseen();
    /// For a process that has gone without a word.
    void noteSuddenEnd();
    /// Leaves the results to the session that this is a part of.
    void leave() { folder_->finish(); }
    /// Of the whole program. Throws Error.
    SessionResults finish(int status);
    /// In words. It leaves that to an outer session with suppressions, which alone knows their files.
    [[nodiscard]] std::vector<std::string> unmatchedSuppressions(const SessionResults& results) const;

    RunningTest test;

private:
    void open();
    void join();
    [[nodiscard]] Examination examination() const;
    [[nodiscard]] std::vector<RunResult> gatherNew(bool hasProcessEnded) const;

    AttachOptions options_;
    std::unique_ptr<TemporaryDirectory> ownFolder_;
    std::unique_ptr<AttachedFolder> folder_;
    Session session_;
    Environment variables_;
    std::filesystem::path loader_;
    bool hasLoader_ = true;
    bool inheritsSuppressions_ = false;
    std::set<std::string> seenSites_;
    std::set<std::string> keptRuns_;
};

/// Equal for findings that are one fault in one kernel.
std::string siteIn(const RunResult& run, const Finding& finding);
/// Those of all its findings.
std::string sitesOf(const RunResult& run);

}  // namespace clcheck
