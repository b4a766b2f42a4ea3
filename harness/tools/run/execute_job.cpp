#include "tools/run/execute_job.hpp"

#include <fmt/core.h>

#include <cstdlib>

#include "cases/read/make_recording.hpp"
#include "cases/references/reference_process.hpp"
#include "core/support/files.hpp"
#include "diagnose/refusals/status_codes.hpp"
#include "engine/examine/examine_outputs.hpp"
#include "engine/examine/launch_error.hpp"
#include "engine/trace/tracer.hpp"
#include "reports/condense.hpp"
#include "tools/run/kernel_reference.hpp"
#include "tools/run/save_outputs.hpp"
#include "tools/run/uniform_inputs.hpp"

namespace clcheck {
namespace {

std::unique_ptr<ReferenceProcess> forkReference(const Job& job, const RunRecord& record) {
    const bool isWanted = record.settings().checks.has(Kind::Mismatch) && !job.variant.reference.empty();
    return isWanted ? std::make_unique<ReferenceProcess>(job.variant, record.timeoutSeconds()) : nullptr;
}

class JobExecution {
public:
    JobExecution(const Job& job, RunRecord& record)
        : job_(job), record_(record), reference_(forkReference(job, record)), session_(job.device.index) {}

    void run() {
        const std::optional<BuiltVariant> built = buildVariant(job_.variant, session_, record_);
        if (!built) {
            return;
        }
        record_.enterHousekeeping("making the inputs");
        Recording recording =
            makeRecording(job_.variant, built->signatures, session_.info.largestBuffer, &built->sources);
        if (std::string reason = unsupportedImage(recording, session_); !reason.empty()) {
            record_.skip(std::move(reason));
            return;
        }
        noteUniformInputs(job_.variant, recording, record_.result());
        const ReplayContext context{session_, recording,          built->programs,
                                    record_,  !job_.checksFailed, std::bind_front(&JobExecution::keepCoresFree, this)};
        Tracer tracer(context);
        if (job_.checksFailed) {
            record_.add({*job_.checksFailed}, built->signatures.front().name);
        }
        const bool compares = record_.settings().checks.has(Kind::Mismatch);
        if (reference_) {
            reference_->start(built->signatures, session_.info.largestBuffer);
        }
        for (auto& buffer : recording.buffers) {
            if (reference_ || !compares) {
                buffer.expected = {};
            }
        }
        auto outputs = runBothPasses(context);
        if (!outputs) {
            return;
        }
        if (reference_) {
            awaitReference(*reference_, recording);
            reference_.reset();
        }
        KernelReference kernelReference(session_, record_);
        KernelReference::Answer answer;
        if (compares && job_.variant.referenceVariant) {
            answer = kernelReference.answer(*job_.variant.referenceVariant, recording);
        }
        record_.enterHousekeeping("comparing the outputs");
        saveOutputs(job_, record_.settings(), recording, outputs->plain ? *outputs->plain : outputs->checked);
        RunsInDouble runsInDouble(session_, built->programs, &record_);
        ReferenceInDouble referenceInDouble;
        if (answer.isGiven) {
            referenceInDouble = [&] { return kernelReference.inDouble(*job_.variant.referenceVariant, recording); };
        }
        Judge judge(runsInDouble, recording, referenceInDouble);
        examineOutputs(context, recording, std::move(*outputs), judge);
        if (compares && job_.variant.referenceVariant) {
            recordAnswer(kernelReference, answer, record_);
        }
        if (compares && !job_.variant.repeatedReference.empty()) {
            record_.add({repeatedReferenceFinding(job_.variant, recording)}, built->signatures.back().name);
        }
        tracer.run();
    }

private:
    /// The reference must not slow a kernel that is timed on the same cores.
    void keepCoresFree(bool isKernelRunning) {
        if (reference_ && session_.info.type == "cpu") {
            isKernelRunning ? reference_->pause() : reference_->resume();
        }
    }

    void awaitReference(ReferenceProcess& reference, Recording& recording) {
        record_.enter({"the reference"});
        ReferenceOutcome outcome = reference.finish(recording);
        RunResult& result = record_.result();
        result.seconds.reference = outcome.seconds;
        if (!outcome.output.empty()) {
            result.kernelOutput = "The reference printed:\n" + outcome.output;
        }
        if (!outcome.failure) {
            return;
        }
        Location& location = outcome.failure->location;
        const auto file =
            job_.variant.directory / (location.file.empty() ? job_.variant.reference.string() : location.file);
        location.file = file.lexically_proximate(job_.variant.directory);
        if (location.line != 0) {
            result.sources.emplace(location.file, readFile(file));
        }
        result.findings.push_back(*outcome.failure);
    }

    const Job& job_;
    RunRecord& record_;
    std::unique_ptr<ReferenceProcess> reference_;  ///< Comes before the session, which loads the driver.
    DeviceSession session_;
};

}  // namespace

void enterCaseFolder(const std::filesystem::path& folder) {
    using namespace std::string_view_literals;
    for (const char* name :
         {"CLCHECK_CACHE_DIR", "POCL_CACHE_DIR", "XDG_CACHE_HOME", "TMPDIR", "OCL_ICD_VENDORS", "CLCHECK_PYTHON"}) {
        const char* value = std::getenv(name);
        const bool mayBeBareName = name == "OCL_ICD_VENDORS"sv || name == "CLCHECK_PYTHON"sv;
        if (value != nullptr && *value != '\0' && (!mayBeBareName || std::filesystem::exists(value))) {
            setenv(name, std::filesystem::absolute(value).c_str(), 1);
        }
    }
    std::filesystem::current_path(folder);
}

void executeJob(const Job& job, const RunSettings& settings, const Channel& channel) {
    RunRecord record(blankResult(job, settings), settings, settings.timeoutSeconds.value_or(job.variant.timeoutSeconds),
                     channel, [&](RunResult& result) { condenseOutputs(result, settings.detail); });
    enterCaseFolder(job.variant.directory);
    try {
        JobExecution(job, record).run();
    } catch (const cl::Error& error) {
        throw Error(fmt::format("{} gave {} on {}", error.what(), openClErrorName(error.err()), job.device.name));
    }
    record.publish();
}

}  // namespace clcheck
