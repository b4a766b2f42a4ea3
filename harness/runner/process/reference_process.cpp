#include "runner/process/reference_process.hpp"

#include <ctime>

#include "compare/reference_runner.hpp"
#include "protocol/encoding.hpp"
#include "reports/transfer.hpp"

namespace clcheck {
namespace {

constexpr std::string_view runningReference = "the reference";

std::vector<ReferenceArgument> referenceArguments(const Workload& workload, std::vector<Array>& outputs) {
    std::vector<ReferenceArgument> arguments;
    outputs.resize(workload.buffers.size());
    for (std::size_t index = 0; index < outputs.size(); ++index) {
        const HostBuffer& buffer = workload.buffers[index];
        if (buffer.role != Role::In) {
            outputs[index] = buffer.contents;
            outputs[index].bytes.resize(buffer.byteCount);
        }
        arguments.push_back({buffer.name, buffer.startsUninitialized() ? nullptr : &buffer.contents,
                             buffer.role == Role::In ? nullptr : &outputs[index], layoutOf(buffer)});
    }
    for (const auto& value : workload.values) {
        arguments.push_back({value.name, &value.contents, nullptr, {.fields = value.element.fields}, true});
    }
    return arguments;
}

void computeAnswers(const Variant& variant, const Workload& workload, double timeoutSeconds, const Channel& channel,
                    const SharedFile& answers) {
    const Location file{variant.reference.lexically_proximate(variant.directory)};
    channel.send(MessageType::Phase, encode(Phase{"compiling the reference", housekeepingLimit(timeoutSeconds), file}));
    const auto library = compileReference(variant.reference);

    std::vector<Array> outputs;
    const auto arguments = referenceArguments(workload, outputs);
    std::map<std::string, std::int64_t> params;
    for (const auto& param : variant.params) {
        params[param.name] = param.value;
    }
    channel.send(MessageType::Phase, encode(Phase{std::string(runningReference), timeoutSeconds, file}));
    RunResult result;
    // Processor time, since the process is paused now and then.
    const std::clock_t start = std::clock();
    if (auto failure = runReference(library, arguments, params)) {
        result.findings.push_back(*failure);
    }
    result.seconds.reference = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    for (std::size_t index = 0; index < outputs.size(); ++index) {
        if (workload.buffers[index].isCompared()) {
            answers.append(outputs[index].bytes);
        }
    }
    channel.send(MessageType::Result, packRun(result));
}

}  // namespace

BufferLayout layoutOf(const HostBuffer& buffer) {
    return {buffer.rowLength, buffer.element.fields};
}

ReferenceProcess::ReferenceProcess(const Variant& variant, const Workload& workload, double timeoutSeconds)
    : worker_([&](const Channel& channel) { computeAnswers(variant, workload, timeoutSeconds, channel, answers_); }),
      phase_{"starting the reference", housekeepingLimit(timeoutSeconds)} {}

void ReferenceProcess::takeMessages(std::chrono::milliseconds patience) {
    for (const auto& [type, payload] : worker_.receive(patience)) {
        if (type == MessageType::Phase) {
            phase_ = decodePhase(payload);
            phaseStart_ = Clock::now();
        } else if (type == MessageType::Result) {
            result_ = unpackRun(payload);
        } else if (type == MessageType::Refusal) {
            refusal_ = payload;
        }
    }
}

void ReferenceProcess::pause() {
    takeMessages({});
    // While it compiles it holds a lock that other variants wait for.
    if (phase_.activity == runningReference) {
        worker_.pause();
    }
}

ReferenceOutcome ReferenceProcess::finish(Workload& workload) {
    resume();
    phaseStart_ = Clock::now();
    while (!worker_.isSilent() && secondsSince(phaseStart_) < phase_.limitSeconds) {
        takeMessages(std::chrono::milliseconds(50));
    }
    const std::string ending = worker_.stop();
    if (!refusal_.empty()) {
        throw Error(refusal_);
    }
    if (!result_) {
        return {worker_.isSilent() ? crashFinding(phase_, ending, worker_.errors()) : timeoutFinding(phase_),
                worker_.output()};
    }
    ReferenceOutcome outcome{.output = worker_.output() + worker_.errors(), .seconds = result_->seconds.reference};
    if (!result_->findings.empty()) {
        outcome.failure = result_->findings.front();
        return outcome;
    }
    std::size_t offset = 0;
    for (auto& buffer : workload.buffers) {
        if (buffer.isCompared()) {
            buffer.expected.resize(buffer.byteCount);
            answers_.readAt(offset, buffer.expected);
            offset += buffer.byteCount;
        }
    }
    return outcome;
}

}  // namespace clcheck
