#include "cases/references/reference_process.hpp"

#include <fmt/core.h>
#include <sys/eventfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <ctime>

#include "cases/data/input_file.hpp"
#include "cases/references/python/python_reference.hpp"
#include "cases/references/reference_answers.hpp"
#include "cases/references/reference_runner.hpp"
#include "core/protocol/encoding.hpp"

namespace clcheck {
namespace {

/// Ends this process as the interpreter ended, so that a crash reads the same in both languages.
[[noreturn]] void dieLike(int status) {
    if (WIFSIGNALED(status)) {
        std::raise(WTERMSIG(status));
    }
    _exit(WEXITSTATUS(status));
}

void computeAnswers(const Variant& variant, const std::vector<KernelSignature>& signatures, std::size_t largestBuffer,
                    double timeoutSeconds, const Channel& channel, const SharedFile& answers) {
    const Location file{variant.reference.lexically_proximate(variant.directory)};
    const std::string running = encode(
        Phase{.activity = "the reference", .limitSeconds = timeoutSeconds, .location = file, .mayBePaused = true});
    const bool isPython = extensionOf(variant.reference) == ".py";
    channel.send(MessageType::Phase, encode(Phase{isPython ? "starting Python" : "compiling the reference",
                                                  housekeepingLimit(timeoutSeconds), file}));
    const auto library = isPython ? std::filesystem::path() : compileReference(variant.reference);

    Recording recording = makeRecording(variant, signatures, largestBuffer);
    for (RecordedBuffer& buffer : recording.buffers) {
        buffer.expected = {};
    }
    const ReferenceAnswers room(recording);
    std::map<std::string, std::int64_t> params;
    for (const auto& param : variant.params) {
        params[param.name] = param.value;
    }
    RunResult result;
    std::optional<Finding> failure;
    if (isPython) {
        const PythonOutcome outcome = runPythonReference(variant.reference, room.arguments(), params, [&](pid_t id) {
            channel.send(MessageType::Child, std::to_string(id));
            channel.send(MessageType::Phase, running);
        });
        if (outcome.death) {
            dieLike(*outcome.death);
        }
        failure = outcome.failure;
        result.seconds.reference = outcome.seconds;
    } else {
        channel.send(MessageType::Phase, running);
        // Processor time, since the process is paused now and then.
        const std::clock_t start = std::clock();
        failure = runReference(library, room.arguments(), params);
        result.seconds.reference = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    }
    if (failure) {
        result.findings.push_back(*failure);
    }
    room.send(answers);
    channel.send(MessageType::Result, encode(result));
}

}  // namespace

StartSignal::StartSignal() : descriptor_(eventfd(0, EFD_CLOEXEC)) {
    if (descriptor_ < 0) {
        throw Error(fmt::format("cannot start the reference: {}", std::strerror(errno)));
    }
}

StartSignal::~StartSignal() {
    close(descriptor_);
}

void StartSignal::give(std::uint64_t value) const {
    eventfd_write(descriptor_, value);
}

std::uint64_t StartSignal::await() const {
    eventfd_t value = 0;
    TEMP_FAILURE_RETRY(eventfd_read(descriptor_, &value));
    return value;
}

ReferenceProcess::ReferenceProcess(const Variant& variant, double timeoutSeconds)
    : worker_([&](const Channel& channel) {
          const std::size_t largestBuffer = startSignal_.await();
          const auto signatures = decode<std::vector<KernelSignature>>(order_.text());
          computeAnswers(variant, signatures, largestBuffer, timeoutSeconds, channel, answers_);
      }),
      phase_{"starting the reference", housekeepingLimit(timeoutSeconds)} {}

void ReferenceProcess::start(const std::vector<KernelSignature>& signatures, std::size_t largestBuffer) {
    const std::string order = encode(signatures);
    order_.append(std::as_bytes(std::span(order)));
    startSignal_.give(largestBuffer);
}

void ReferenceProcess::takeMessages(std::chrono::milliseconds patience) {
    for (const auto& [type, payload] : worker_.receive(patience)) {
        if (type == MessageType::Phase) {
            phase_ = decode<Phase>(payload);
            phaseStart_ = Clock::now();
        } else if (type == MessageType::Result) {
            result_ = decode<RunResult>(payload);
        } else if (type == MessageType::Refusal) {
            refusal_ = payload;
        } else if (type == MessageType::Child) {
            interpreter_ = std::stoi(payload);
        }
    }
}

void ReferenceProcess::pause() {
    takeMessages({});
    // While it compiles it holds a lock that other variants wait for.
    if (phase_.mayBePaused) {
        worker_.pause();
        signalInterpreter(SIGSTOP);
    }
}

void ReferenceProcess::resume() const {
    signalInterpreter(SIGCONT);
    worker_.resume();
}

void ReferenceProcess::signalInterpreter(int signal) const {
    if (interpreter_ != 0 && !worker_.isSilent()) {
        kill(interpreter_, signal);
    }
}

ReferenceOutcome ReferenceProcess::finish(Recording& recording) {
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
    ReferenceAnswers::receive(answers_, recording);
    return outcome;
}

}  // namespace clcheck
