#include "tools/exec/add_non_finite.hpp"

#include "diagnose/suppress/silence.hpp"
#include "engine/non_finite/origin_search.hpp"
#include "intercept/session/sighting_files.hpp"
#include "tools/exec/gather.hpp"
#include "tools/exec/places/program_places.hpp"
#include "tools/expect/replay_data.hpp"

namespace clcheck {
namespace {

class SightingExaminer {
public:
    SightingExaminer(std::vector<RunResult>& runs, const Session& session, const std::vector<std::string>& command,
                     const std::vector<Suppression>& suppressions)
        : runs_(runs), session_(session), suppressions_(suppressions), namer_(command) {}

    void examine(const NonFiniteSighting& sighting) {
        // One of the same sort mostly has the same origin.
        constexpr double mostSecondsForRepeats = 10;
        if (explainedSorts_.contains(sighting.sort) && secondsSince(start_) > mostSecondsForRepeats) {
            return;
        }
        const RunResult found = replay(sighting);
        if (!found.findings.empty()) {
            explainedSorts_.insert(sighting.sort);
        }
        for (RunResult kernel : sighting.kernels) {
            std::ranges::copy_if(found.findings, std::back_inserter(kernel.findings), [&](const Finding& finding) {
                return finding.parties.front() == kernel.caseName && kernel.sources.contains(finding.location.file);
            });
            for (Finding& finding : kernel.findings) {
                finding.notes.push_back(sighting.read);
            }
            if (!kernel.findings.empty()) {
                add(std::move(kernel));
            }
        }
        if (!found.assumptions.empty()) {
            RunResult& last = untraced_[sighting.sort] = sighting.data.kernel;
            last.assumptions = found.assumptions;
            // The search itself says so where it has left some out.
            if (!found.findings.empty()) {
                add(last);
            }
        }
    }

    /// Another sighting of the same sort may have told the origin.
    void addAssumptions() {
        for (auto& [sort, run] : untraced_) {
            if (!explainedSorts_.contains(sort)) {
                add(std::move(run));
            }
        }
    }

private:
    [[nodiscard]] RunResult replay(const NonFiniteSighting& sighting) const {
        constexpr double mostSeconds = 60;
        const RecordedData& data = sighting.data;
        ReplayedData replayed{.obstacle = data.obstacle};
        if (replayed.obstacle.empty() && secondsSince(start_) > mostSeconds) {
            replayed.obstacle = "the time for replays ran out";
        }
        if (replayed.obstacle.empty()) {
            replayed = replayData(data, {}, {.checks = session_.checks}, [&](const ReplayContext& context) {
                findNonFiniteOrigins(context, nonFiniteOutputs(data.recording, {{data.buffer, sighting.values}}));
            });
        }
        if (replayed.obstacle.empty() && replayed.run.findings.empty() && sighting.startsTooLate) {
            replayed.obstacle = "earlier launches have stored some, and cannot be replayed any more";
        }
        if (!replayed.obstacle.empty()) {
            assumeNonFiniteMeant(replayed.run, sighting.output, replayed.obstacle);
        }
        return std::move(replayed.run);
    }

    void add(RunResult examined) {
        namer_.rename(examined);
        // A suppression may count lines in the text that OpenCL was given, or in the file that the text came from.
        silence(examined, examined.caseName, suppressions_);
        places_.locate(examined);
        silence(examined, examined.caseName, suppressions_);
        RunResult& run = kernelRunIn(runs_, examined, session_.checks);
        run.sources.merge(examined.sources);
        run.assumptions.merge(examined.assumptions);
        addNew(run.findings, std::move(examined.findings));
        addNew(run.silenced, std::move(examined.silenced));
        judgeFindings(run, session_.strict);
    }

    /// Sightings may share launches, so their counts cannot be added.
    static void addNew(std::vector<Finding>& known, std::vector<Finding> findings) {
        for (Finding& finding : findings) {
            const auto isSame = [&](const Finding& other) {
                return other.rule == finding.rule && other.location == finding.location;
            };
            if (std::ranges::none_of(known, isSame)) {
                known.push_back(std::move(finding));
            }
        }
    }

    std::vector<RunResult>& runs_;
    const Session& session_;
    const std::vector<Suppression>& suppressions_;
    SourceNamer namer_;
    ProgramPlaces places_{namer_};
    std::set<std::string> explainedSorts_;
    std::map<std::string, RunResult> untraced_;  ///< By sort.
    Clock::time_point start_ = Clock::now();
};

}  // namespace

void addNonFinite(std::vector<RunResult>& runs, const Session& session, const std::vector<std::string>& command,
                  const std::vector<Suppression>& suppressions) {
    std::optional<SightingExaminer> examiner;
    takeSightings(session, [&](const NonFiniteSighting& sighting) {
        (examiner ? *examiner : examiner.emplace(runs, session, command, suppressions)).examine(sighting);
    });
    if (examiner) {
        examiner->addAssumptions();
    }
}

}  // namespace clcheck
