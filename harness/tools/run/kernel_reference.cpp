#include "tools/run/kernel_reference.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cases/references/reference_recording.hpp"
#include "cases/references/shared_buffers.hpp"
#include "core/support/text.hpp"
#include "diagnose/compare/limits.hpp"
#include "driver/probes/describe.hpp"
#include "engine/examine/examine_outputs.hpp"
#include "engine/examine/launch_error.hpp"
#include "engine/non_finite/origin_search.hpp"
#include "tools/run/verdict.hpp"

namespace clcheck {
namespace {

class WorkingFolder {
public:
    explicit WorkingFolder(const std::filesystem::path& folder) { std::filesystem::current_path(folder); }
    ~WorkingFolder() {
        std::error_code ignored;
        std::filesystem::current_path(before_, ignored);
    }
    WorkingFolder(const WorkingFolder&) = delete;
    WorkingFolder& operator=(const WorkingFolder&) = delete;

private:
    std::filesystem::path before_ = std::filesystem::current_path();
};

/// In another file, a launch takes the kernel of its own name, or else the only one.
Variant withKernelNames(Variant reference, const Recording& subject, const DeviceSession& session) {
    if (reference.use != VariantUse::OtherSource) {
        return reference;
    }
    const VariantPrograms sources(reference);
    const std::string& firstName = subject.launches.front().signature.name;
    const bool launchesOneKernel = std::ranges::all_of(
        subject.launches, [&](const RecordedLaunch& launch) { return launch.signature.name == firstName; });
    const bool hasOneKernel = describeProgram(sources.programs.front().source, session.device).kernels.size() == 1;
    for (std::size_t index = 0; index < reference.launches.size(); ++index) {
        reference.launches[index].kernel =
            launchesOneKernel && hasOneKernel ? "" : subject.launches[index].signature.name;
    }
    return reference;
}

[[noreturn]] void refuseBuildErrors(const Variant& reference, const std::vector<Finding>& errors) {
    std::string message = fmt::format("the reference, {}, does not build:", nameOfReference(reference));
    for (const Finding& error : errors) {
        message += fmt::format("\n{}:{}:{}: {}", error.location.file, error.location.line, error.location.column,
                               error.message);
    }
    throw Error(message);
}

Finding uncomparedFinding(Rule rule, const Location& place, const std::string& message) {
    Finding finding = findingOf(rule, place, message);
    finding.gapIn = Kind::Mismatch;
    return finding;
}

bool hasFewerDigits(const RecordedBuffer& one, const RecordedBuffer& other) {
    return holdsFloats(one) && holdsFloats(other) &&
           sizeOf(one.contents.type.scalar) < sizeOf(other.contents.type.scalar);
}

Finding inReference(Finding finding, const Variant& reference) {
    finding.notes.push_back({"this is in the reference, " + nameOfReference(reference)});
    return finding;
}

}  // namespace

KernelReference::KernelReference(const DeviceSession& session, const RunRecord& record, SearchedLaunches* search)
    : session_(session), record_(record.aside()), search_(search) {}

KernelReference::~KernelReference() = default;

const ReplayContext* KernelReference::context() const {
    return last_ == nullptr ? nullptr : &last_->context;
}

KeptBuilds* KernelReference::buildsFor(const Variant& reference, const Recording& subject) {
    auto& builds = builds_[buildKeyOf(reference)];
    if (builds) {
        record_.result().sources = builds->sources;
    } else if (auto built = buildVariant(withKernelNames(reference, subject, session_), session_, record_)) {
        builds = std::make_unique<KeptBuilds>(std::move(*built), session_, record_);
        builds->context.search = search_;
    } else if (record_.result().verdict != Verdict::Skipped) {
        refuseBuildErrors(reference, record_.result().findings);
    }
    return builds.get();
}

KernelReference::Answer KernelReference::answer(const Variant& reference, Recording& recording) {
    const WorkingFolder folder(reference.directory);
    RunResult& result = record_.result() = {.allowed = reference.allowed, .checks = record_.settings().checks};
    const std::string name = nameOfReference(reference);
    last_ = buildsFor(reference, recording);
    if (last_ != nullptr) {
        record_.enterHousekeeping("making the reference's inputs");
        last_->recording = makeReferenceRecording(reference, last_->built.signatures, session_.info.largestBuffer,
                                                  last_->built.sources, recording);
        result.reason = unsupportedImage(last_->recording, session_);
    }
    if (!result.reason.empty()) {
        last_ = nullptr;
        return {.findings = {
                    uncomparedFinding(Rule::UncheckedKind, recording.launches.back().signature.location,
                                      fmt::format("the outputs were not compared with {}: {}", name, result.reason))}};
    }
    if (auto outputs = runBothPasses(last_->context, &last_->launcher)) {
        // A variant's warnings are shown in its own run.
        if (reference.use != VariantUse::OtherVariant && search_ == nullptr) {
            nonFinite_ =
                nonFiniteOutputs(last_->recording, (outputs->plain ? *outputs->plain : outputs->checked).contents);
        }
        Judge judge(last_->runsInDouble, last_->recording);
        examineOutputs(last_->context, last_->recording, std::move(*outputs), judge);
    }
    Answer answer;
    if (const auto pairings = pairingsByOrder(reference, last_->recording, recording); !pairings.empty()) {
        answer.notes.push_back(
            {fmt::format("the reference's parameters are paired by their order: {}", fmt::join(pairings, ", "))});
    }
    std::optional<Location> fault;
    for (Finding finding : result.findings) {
        const bool isFault = isUnexpected(finding, result, false);
        fault = isFault && !fault ? finding.location : fault;
        if (isFault || (reference.use != VariantUse::OtherVariant && isUnexpected(finding, result, true))) {
            answer.findings.push_back(inReference(std::move(finding), reference));
        }
    }
    if (fault || result.outputs.empty()) {
        answer.findings.push_back(
            uncomparedFinding(Rule::FaultyReference, fault.value_or(last_->built.signatures.back().location),
                              fmt::format("the reference, {}, {}, so the outputs were not compared", name,
                                          fault ? "has a fault of its own" : "gave nothing")));
        answer.findings.back().notes = answer.notes;
        return answer;
    }
    takeOutputs(reference, recording, answer);
    return answer;
}

WideOutputs KernelReference::inDouble(const Variant& reference, const Recording& recording) {
    if (last_ == nullptr) {
        return {};
    }
    const WorkingFolder folder(reference.directory);
    WideOutputs outputs;
    for (const auto& [moment, values] : last_->runsInDouble.exact(last_->recording)) {
        const RecordedBuffer& given = last_->recording.buffers[moment.buffer];
        const auto output = std::ranges::find(recording.buffers, given.name, &RecordedBuffer::name);
        if (output != recording.buffers.end() && output->isOutput() && holdsFloats(*output)) {
            outputs[{static_cast<std::size_t>(output - recording.buffers.begin())}] =
                scalarsFor(*output, given, values);
        }
    }
    return outputs;
}

void KernelReference::addNonFiniteOrigins(const Variant& reference, RunRecord& record) {
    if (nonFinite_.empty()) {
        return;
    }
    const WorkingFolder folder(reference.directory);
    record.publish();
    findNonFiniteOrigins(last_->context, std::exchange(nonFinite_, {}));
    const RunResult& own = record_.result();
    RunResult& result = record.result();
    for (const Finding& finding : own.findings) {
        if (finding.kind == Kind::NonFinite && isUnexpected(finding, own, true)) {
            result.findings.push_back(inReference(finding, reference));
            result.sources.insert(own.sources.begin(), own.sources.end());
        }
    }
    result.assumptions.insert(own.assumptions.begin(), own.assumptions.end());
}

void KernelReference::takeOutputs(const Variant& reference, Recording& recording, Answer& answer) {
    const std::string name = nameOfReference(reference);
    const std::vector<OutputComparison>& outputs = record_.result().outputs;
    for (RecordedBuffer& buffer : recording.buffers) {
        const auto output = std::ranges::find(outputs, buffer.name, &OutputComparison::name);
        if (buffer.isOutput() && output != outputs.end()) {
            const auto& given = *std::ranges::find(last_->recording.buffers, buffer.name, &RecordedBuffer::name);
            expectContents(buffer, given, output->actual.bytes);
            answer.isGiven = true;
            if (!buffer.tolerance.isStated() && hasFewerDigits(given, buffer)) {
                const ValueGrid grid(output->actual, layoutOf(given));
                buffer.tolerance = resolveLimits({}, output->actual, grid, grid.slots().front());
                answer.toleranceReasons[buffer.name] =
                    fmt::format("the limit is the fixed one of `{}`, in which {} gives it",
                                nameOf(given.contents.type.scalar), name);
            }
        } else if (buffer.isOutput() && buffer.expected.empty()) {
            answer.findings.push_back(uncomparedFinding(
                Rule::UncheckedKind, buffer.location,
                fmt::format("`{}` was not compared, since {} has no such output", buffer.name, name)));
        }
    }
    const std::vector<std::string> differences = differencesInInputs(recording, last_->recording);
    answer.notes.push_back({fmt::format("the expected values are those of {}{}{}", name,
                                        differences.empty() ? "" : "; ", fmt::join(differences, "; "))});
}

std::string nameOfReference(const Variant& reference) {
    if (reference.use == VariantUse::OtherVariant) {
        return fmt::format("the variant '{}'", reference.name);
    }
    const LaunchSpec& launch = reference.launches.front();
    return reference.use == VariantUse::NamedKernel ? fmt::format("`{}` in {}", launch.kernel, launch.sources.front())
                                                    : launch.sources.front();
}

Finding repeatedReferenceFinding(const Variant& variant, const Recording& recording) {
    Finding finding = uncomparedFinding(
        Rule::UncheckedKind, recording.launches.back().signature.location,
        fmt::format("the outputs were not compared: on these inputs the variant '{}' runs just what this one does",
                    variant.repeatedReference));
    finding.help = fmt::format("what should stay different goes under [variants.{}]",
                               variant.repeatedReference.substr(0, variant.repeatedReference.find('/')));
    return finding;
}

void recordAnswer(KernelReference& reference, const KernelReference::Answer& answer, RunRecord& record) {
    const RunResult& own = reference.result();
    RunResult& result = record.result();
    const Timings& seconds = own.seconds;
    result.seconds.reference = seconds.checkedKernel + seconds.plainKernel;
    result.seconds.instrument += seconds.instrument;
    result.seconds.build += seconds.build;
    if (!answer.findings.empty()) {
        result.sources.insert(own.sources.begin(), own.sources.end());
    }
    for (Finding& finding : result.findings) {
        if (finding.kind == Kind::Mismatch) {
            finding.notes.insert(finding.notes.end(), answer.notes.begin(), answer.notes.end());
            if (const auto reason = answer.toleranceReasons.find(finding.object);
                reason != answer.toleranceReasons.end()) {
                finding.notes.push_back({reason->second});
            }
        }
    }
    for (OutputComparison& output : result.outputs) {
        if (const auto reason = answer.toleranceReasons.find(output.name); reason != answer.toleranceReasons.end()) {
            output.toleranceReason = reason->second;
        }
    }
    // Not by `add`: they have met the suppressions, and a faulty reference must not be left out into a pass.
    result.findings.insert(result.findings.end(), answer.findings.begin(), answer.findings.end());
    result.silenced.insert(result.silenced.end(), own.silenced.begin(), own.silenced.end());
    result.kernels.insert(own.kernels.begin(), own.kernels.end());
}

}  // namespace clcheck
