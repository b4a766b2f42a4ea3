#include "tools/run/job_runner.hpp"

#include "core/support/files.hpp"
#include "engine/examine/examine_outputs.hpp"
#include "engine/examine/launch_error.hpp"
#include "engine/non_finite/origin_search.hpp"
#include "engine/trace/tracer.hpp"
#include "tools/run/peers.hpp"
#include "tools/run/save_outputs.hpp"
#include "tools/run/uniform_inputs.hpp"

namespace clcheck {
namespace {

std::unique_ptr<ReferenceProcess> forkReference(const Job& job, const RunRecord& record,
                                                const JobRunner::Search* search) {
    if (!record.settings().checks.has(Kind::Mismatch) || job.variant.reference.empty()) {
        return nullptr;
    }
    return search != nullptr ? std::make_unique<ReferenceProcess>(search->variantOf, record.timeoutSeconds())
                             : std::make_unique<ReferenceProcess>(job.variant, record.timeoutSeconds());
}

}  // namespace

JobRunner::JobRunner(const Job& first, RunRecord& record, Search* search)
    : record_(record),
      search_(search),
      reference_(forkReference(first, record, search)),
      session_(first.device.index),
      kernelReference_(session_, record, search != nullptr ? &search->referenceLaunches : nullptr) {}

JobRunner::~JobRunner() = default;

const ReplayContext* JobRunner::context() const {
    return last_ == nullptr ? nullptr : &last_->context;
}

KeptBuilds* JobRunner::buildsFor(const Variant& variant) {
    auto& builds = builds_[variant.directory.string() + "\n" + buildKeyOf(variant)];
    if (builds) {
        record_.result().sources = builds->sources;
    } else if (auto built = buildVariant(variant, session_, record_)) {
        builds = std::make_unique<KeptBuilds>(std::move(*built), session_, record_);
        if (search_ != nullptr) {
            builds->context.search = &search_->launches;
        } else {
            builds->context.onKernelRunning = std::bind_front(&JobRunner::keepCoresFree, this);
        }
    }
    return builds.get();
}

void JobRunner::run(const Job& job, const Overrides& input) {
    const Variant& variant = job.variant;
    last_ = buildsFor(variant);
    if (last_ == nullptr) {
        return;
    }
    const BuiltVariant& built = last_->built;
    ReplayContext& context = last_->context;
    context.canBeChecked = !job.checksFailed;
    record_.enterHousekeeping("making the inputs");
    Recording& recording = last_->recording;
    recording = makeRecording(variant, built.signatures, session_.info.largestBuffer, &built.sources);
    if (std::string reason = unsupportedImage(recording, session_); !reason.empty()) {
        record_.skip(std::move(reason));
        return;
    }
    std::optional<Tracer> tracer;
    if (search_ == nullptr) {
        noteUniformInputs(variant, recording, record_.result());
        tracer.emplace(context);
    }
    if (job.checksFailed) {
        record_.add({*job.checksFailed}, built.signatures.front().name);
    }
    const bool compares = record_.settings().checks.has(Kind::Mismatch);
    if (reference_) {
        reference_->start(built.signatures, session_.info.largestBuffer, input);
    }
    for (auto& buffer : recording.buffers) {
        if (reference_ || !compares) {
            buffer.expected = {};
        }
    }
    auto outputs = runBothPasses(context, search_ != nullptr ? &last_->launcher : nullptr);
    // The reference can take its next input only when it has answered.
    if (reference_ && (outputs || search_ != nullptr)) {
        awaitReference(variant, recording);
    }
    if (!outputs) {
        return;
    }
    KernelReference::Answer answer;
    if (compares && variant.referenceVariant) {
        answer = kernelReference_.answer(*variant.referenceVariant, recording);
    }
    record_.enterHousekeeping("comparing the outputs");
    const PassOutputs& computed = outputs->plain ? *outputs->plain : outputs->checked;
    if (search_ == nullptr) {
        saveOutputs(job, record_.settings(), recording, computed);
    }
    // A warning can end a search only under --strict.
    const auto nonFinite = search_ == nullptr || record_.settings().strict
                               ? nonFiniteOutputs(recording, computed.contents)
                               : std::vector<NonFiniteValue>();
    ReferenceInDouble referenceInDouble;
    if (answer.isGiven) {
        referenceInDouble = [&] { return kernelReference_.inDouble(*variant.referenceVariant, recording); };
    } else if (reference_) {
        referenceInDouble = std::bind_front(&JobRunner::repeatReferenceInDouble, this, std::cref(recording));
    }
    Judge judge(last_->runsInDouble, recording, referenceInDouble);
    const PassOutputs forPeers = job.peers.empty() ? PassOutputs() : outputs->plain.value_or(outputs->checked);
    examineOutputs(context, recording, std::move(*outputs), judge);
    if (search_ == nullptr) {
        reference_.reset();
    }
    if (compares && variant.referenceVariant) {
        recordAnswer(kernelReference_, answer, record_);
    }
    if (compares && !variant.repeatedReference.empty()) {
        record_.add({repeatedReferenceFinding(variant, recording)}, built.signatures.back().name);
    }
    if (tracer) {
        tracer->run();
    }
    if (!job.peers.empty()) {
        compareWithPeers(job.peers, context, forPeers, last_->runsInDouble);
    }
    findNonFiniteOrigins(context, nonFinite, &last_->switchedKernels);
    if (answer.isGiven && search_ == nullptr) {
        kernelReference_.addNonFiniteOrigins(*variant.referenceVariant, record_);
    }
}

/// The reference must not slow a kernel that is timed on the same cores.
void JobRunner::keepCoresFree(bool isKernelRunning) {
    if (reference_ && session_.info.type == "cpu") {
        isKernelRunning ? reference_->pause() : reference_->resume();
    }
}

WideOutputs JobRunner::repeatReferenceInDouble(const Recording& recording) {
    record_.enter({"the reference"});
    const std::optional<Recording> wide = reference_->repeatInDouble(recording);
    record_.enterHousekeeping("comparing the outputs");
    return wide ? expectedIn(*wide) : WideOutputs{};
}

void JobRunner::awaitReference(const Variant& variant, Recording& recording) {
    record_.enter({"the reference"});
    ReferenceOutcome outcome = reference_->finish(recording);
    RunResult& result = record_.result();
    result.seconds.reference = outcome.seconds;
    if (!outcome.output.empty()) {
        result.kernelOutput = "The reference printed:\n" + outcome.output;
    }
    if (!outcome.failure) {
        return;
    }
    Location& location = outcome.failure->location;
    const auto file = variant.directory / (location.file.empty() ? variant.reference.string() : location.file);
    location.file = file.lexically_proximate(variant.directory);
    if (location.line != 0) {
        result.sources.emplace(location.file, readFile(file));
    }
    result.findings.push_back(*outcome.failure);
}

}  // namespace clcheck
