#include "engine/examine/both_passes.hpp"

#include "engine/examine/earlier_faults.hpp"
#include "engine/examine/host_types.hpp"
#include "engine/examine/launch_error.hpp"
#include "engine/examine/unwritten_copies.hpp"

namespace clcheck {
namespace {

class BothPasses {
public:
    BothPasses(const ReplayContext& context, CheckedLauncher* kept)
        : context_(context),
          record_(context.record),
          checked_(kept != nullptr ? kept : &own_.emplace(context)),
          unwrittenCopies_(context.recording) {}

    std::optional<LaunchOutputs> run() try {
        for (const RecordedLaunch& launch : context_.recording.launches) {
            record_.add(checkHostTypes(context_.recording, launch, launch.range.workItems()), launch.signature.name);
            if (auto finding = findForbiddenLaunch(launch, context_.session.info)) {
                record_.add({*finding}, launch.signature.name);
                return std::nullopt;
            }
        }
        Replay replay(context_.session, context_.recording, context_.checkedStart(),
                      std::bind_front(&BothPasses::runChecked, this));
        LaunchOutputs outputs{replay.finish()};
        record_.result().coverage = std::move(coverage_);
        unwrittenCopies_.judge(replay.memory(), record_);
        own_.reset();
        if (!isUnsafe_) {
            replay.restart(std::bind_front(&BothPasses::runPlain, this));
            Worker::discardOutput();
            outputs.plain = replay.finish();
        }
        return outputs;
    } catch (const cl::Error& error) {
        const RecordedLaunch& launch = context_.recording.launches[current_];
        record_.add({explainLaunchError(launch, context_.session.info, error.what(), error.err())},
                    launch.signature.name);
        return std::nullopt;
    }

private:
    void runChecked(std::size_t index, DeviceMemory& memory) {
        current_ = index;
        const RecordedLaunch& launch = context_.recording.launches[index];
        auto [outcome, wasChecked, setUp] = checked_->run(index, memory);
        RunResult& result = record_.result();
        ++(wasChecked ? result.checkedLaunches : result.uncheckedLaunches);
        result.seconds.instrument += setUp.instrument;
        result.seconds.build += setUp.build;
        result.seconds.checkedKernel += outcome.deviceSeconds;
        addCoverage(coverage_, outcome.coverage,
                    context_.search != nullptr ? context_.search->countsLines() : record_.settings().countsLines);
        isUnsafe_ = isUnsafe_ || outcome.unsafeToRunPlain;
        unwrittenCopies_.add(launch, outcome.unwrittenCopies);
        earlierFaults_.relate(launch, outcome.findings);
        record_.add(std::move(outcome.findings), launch.signature.name);
    }

    void runPlain(std::size_t index, DeviceMemory& memory) {
        current_ = index;
        record_.result().seconds.plainKernel += launchPlain(context_, index, memory);
    }

    const ReplayContext& context_;
    RunRecord& record_;
    std::optional<CheckedLauncher> own_;
    CheckedLauncher* checked_;
    UnwrittenCopies unwrittenCopies_;
    EarlierFaults earlierFaults_;
    std::vector<LineCoverage> coverage_;
    std::size_t current_ = 0;
    bool isUnsafe_ = false;
};

}  // namespace

std::optional<LaunchOutputs> runBothPasses(const ReplayContext& context, CheckedLauncher* kept) {
    return BothPasses(context, kept).run();
}

}  // namespace clcheck
