#include "tools/run/execute_job.hpp"

#include <fmt/core.h>

#include <cstdlib>

#include "core/support/files.hpp"
#include "engine/examine/examine_outputs.hpp"
#include "engine/examine/launch_error.hpp"
#include "engine/trace/tracer.hpp"
#include "tools/run/save_outputs.hpp"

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
        if (!buildPrograms()) {
            return;
        }
        record_.enterHousekeeping("making the inputs");
        Workload workload = makeWorkload(job_.variant, signatures_, session_.info.largestBuffer);
        if (std::string reason = unsupportedImage(workload, session_); !reason.empty()) {
            record_.skip(std::move(reason));
            return;
        }
        Tracer tracer({job_, session_, programs_, workload, nullptr, record_});
        if (job_.checksFailed) {
            record_.add({*job_.checksFailed}, signatures_.front().name);
        }
        const bool compares = record_.settings().checks.has(Kind::Mismatch);
        if (reference_) {
            reference_->start(signatures_, session_.info.largestBuffer);
        }
        for (auto& buffer : workload.buffers) {
            if (reference_ || !compares) {
                buffer.expected = {};
            }
        }
        auto outputs = Launcher({job_, session_, programs_, workload, reference_.get(), record_}).run();
        if (!outputs) {
            return;
        }
        if (reference_) {
            awaitReference(*reference_, workload);
            reference_.reset();
        }
        record_.enterHousekeeping("comparing the outputs");
        saveOutputs(job_, record_.settings(), workload, outputs->plain ? *outputs->plain : outputs->checked);
        std::optional<PassOutputs> unoptimised;
        const auto rerunUnoptimised = [&]() -> PassOutputs& {
            return unoptimised ? *unoptimised : unoptimised.emplace(runUnoptimised(workload));
        };
        std::optional<std::string> differing;
        const auto rerunInStep = [&] {
            return differing
                       ? *differing
                       : differing.emplace(
                             Launcher({job_, session_, programs_, workload, nullptr, record_}).firstDifferingLaunch());
        };
        const auto replay = [&, isPlain = outputs->plain.has_value()](const LaunchWatcher& watch) {
            Launcher({job_, session_, programs_, workload, nullptr, record_}).replay(isPlain, watch);
        };
        const auto keep = [&](const OutputComparison& output) { tracer.consider(output); };
        examineOutputs(workload, std::move(*outputs), record_, {rerunUnoptimised, rerunInStep, replay, keep});
        tracer.run();
    }

private:
    /// Empty where it could crash, as PoCL's unoptimised kernels do, or run out of time.
    PassOutputs runUnoptimised(const Workload& workload) try {
        constexpr double worstSlowdown = 1000;
        if (session_.info.isPocl() || record_.result().seconds.plainKernel * worstSlowdown > record_.timeoutSeconds()) {
            return {};
        }
        decltype(built_) built;
        std::vector<const PlainProgram*> programs;
        for (LaunchSpec launch : job_.variant.launches) {
            launch.options += " -cl-opt-disable";
            const auto [entry, isNew] = built.try_emplace({launch.sources, launch.options});
            if (isNew) {
                entry->second = buildPlainProgram(launch, session_);
            }
            programs.push_back(&entry->second);
        }
        PassOutputs outputs = Launcher({job_, session_, programs, workload, nullptr, record_}).runPlain();
        record_.enterHousekeeping("comparing the outputs");
        return outputs;
    } catch (const cl::Error&) {
        return {};
    }

    /// False when the variant ends here.
    bool buildPrograms() {
        RunResult& result = record_.result();
        for (const auto& launch : job_.variant.launches) {
            const auto [entry, isNew] = built_.try_emplace({launch.sources, launch.options});
            PlainProgram& program = entry->second;
            if (isNew) {
                record_.enterHousekeeping("building " + launch.sources.front(), {launch.sources.front()});
                program = buildPlainProgram(launch, session_);
                result.sources.insert(program.description.files.begin(), program.description.files.end());
                result.seconds.instrument += program.parseSeconds;
                result.seconds.build += program.buildSeconds;
            }
            result.mainSource = job_.variant.launches.front().sources.front();
            if (!program.skipReason.empty()) {
                record_.skip(program.skipReason);
                return false;
            }
            if (!program.buildErrors.empty()) {
                // Not by `add`: a program that did not build must not be silenced into a pass.
                result.findings = program.buildErrors;
                return false;
            }
            programs_.push_back(&program);
            signatures_.push_back(chooseKernel(launch, program.description.kernels));
            record_.add(program.warnings, signatures_.back().name);
        }
        record_.publish();
        return true;
    }

    void awaitReference(ReferenceProcess& reference, Workload& workload) {
        record_.enter({"the reference"});
        ReferenceOutcome outcome = reference.finish(workload);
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
    std::map<std::pair<std::vector<std::string>, std::string>, PlainProgram> built_;
    std::vector<const PlainProgram*> programs_;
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
    RunRecord record(job, settings, channel);
    enterCaseFolder(job.variant.directory);
    try {
        JobExecution(job, record).run();
    } catch (const cl::Error& error) {
        throw Error(fmt::format("{} gave {} on {}", error.what(), openClErrorName(error.err()), job.device.name));
    }
    record.publish();
}

}  // namespace clcheck
