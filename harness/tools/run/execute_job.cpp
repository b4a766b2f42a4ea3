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
        const VariantPrograms sources(job_.variant);
        if (!buildPrograms(sources)) {
            return;
        }
        record_.enterHousekeeping("making the inputs");
        Recording recording = makeRecording(job_.variant, signatures_, session_.info.largestBuffer, &sources);
        if (std::string reason = unsupportedImage(recording, session_); !reason.empty()) {
            record_.skip(std::move(reason));
            return;
        }
        noteUniformInputs(job_.variant, recording, record_.result());
        const ReplayContext context{session_, recording,          programs_,
                                    record_,  !job_.checksFailed, std::bind_front(&JobExecution::keepCoresFree, this)};
        Tracer tracer(context);
        if (job_.checksFailed) {
            record_.add({*job_.checksFailed}, signatures_.front().name);
        }
        const bool compares = record_.settings().checks.has(Kind::Mismatch);
        if (reference_) {
            reference_->start(signatures_, session_.info.largestBuffer);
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
        record_.enterHousekeeping("comparing the outputs");
        saveOutputs(job_, record_.settings(), recording, outputs->plain ? *outputs->plain : outputs->checked);
        examineOutputs(context, recording, std::move(*outputs));
        tracer.run();
    }

private:
    /// The reference must not slow a kernel that is timed on the same cores.
    void keepCoresFree(bool isKernelRunning) {
        if (reference_ && session_.info.type == "cpu") {
            isKernelRunning ? reference_->pause() : reference_->resume();
        }
    }

    /// False when the variant ends here.
    bool buildPrograms(const VariantPrograms& sources) {
        RunResult& result = record_.result();
        for (const RecordedProgram& launched : sources.programs) {
            const std::string& path = launched.source.front().path;
            record_.enterHousekeeping("building " + path, {path});
            const PlainProgram& program = programs_.emplace_back(buildPlainProgram(launched, session_));
            result.sources.insert(program.description.files.begin(), program.description.files.end());
            result.seconds.instrument += program.parseSeconds;
            result.seconds.build += program.buildSeconds;
            result.mainSource = programs_.front().source.front().path;
            if (!program.skipReason.empty()) {
                record_.skip(program.skipReason);
                return false;
            }
            if (!program.buildErrors.empty()) {
                // Not by `add`: a program that did not build must not be silenced into a pass.
                result.findings = program.buildErrors;
                return false;
            }
        }
        for (const LaunchSpec& launch : job_.variant.launches) {
            const PlainProgram& program = programs_[sources.ofLaunch[signatures_.size()]];
            signatures_.push_back(chooseKernel(launch, program.description.kernels));
            record_.add(program.warnings, signatures_.back().name);
        }
        record_.publish();
        return true;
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
    std::vector<PlainProgram> programs_;
    std::vector<KernelSignature> signatures_;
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
