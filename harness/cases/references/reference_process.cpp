#include "cases/references/reference_process.hpp"

#include <fmt/core.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <ctime>

#include "cases/data/input_file.hpp"
#include "cases/references/python/python_reference.hpp"
#include "cases/references/reference_answers.hpp"
#include "cases/references/reference_runner.hpp"
#include "core/protocol/encoding.hpp"
#include "engine/recording/wide_recording.hpp"

namespace clcheck {
namespace {

/// Ends this process as the interpreter ended, so that a crash reads the same in both languages.
[[noreturn]] void dieLike(int status) {
    if (WIFSIGNALED(status)) {
        std::raise(WTERMSIG(status));
    }
    _exit(WEXITSTATUS(status));
}

/// By source. A param can be part of its name.
struct LoadedReferences {
    std::map<std::pair<std::filesystem::path, bool>, std::filesystem::path> libraries;  ///< And whether in double.
    std::map<std::filesystem::path, PythonReference> interpreters;
};

void computeAnswers(const Variant& variant, const ReferenceOrder& order, LoadedReferences& loaded,
                    double timeoutSeconds, const Channel& channel, const SharedFile& answers) {
    const Location file{variant.reference.lexically_proximate(variant.directory)};
    const std::string running = encode(
        Phase{.activity = "the reference", .limitSeconds = timeoutSeconds, .location = file, .mayBePaused = true});
    const bool isPython = extensionOf(variant.reference) == ".py";
    channel.send(MessageType::Phase, encode(Phase{isPython ? "starting Python" : "compiling the reference",
                                                  housekeepingLimit(timeoutSeconds), file}));
    std::filesystem::path& library = loaded.libraries[{variant.reference, order.isInDouble}];
    if (!isPython && library.empty()) {
        library = order.isInDouble ? compileReferenceInDouble(variant.reference) : compileReference(variant.reference);
    }

    Recording recording = makeRecording(variant, order.signatures, order.largestBuffer);
    for (RecordedBuffer& buffer : recording.buffers) {
        buffer.expected = {};
    }
    if (order.isInDouble) {
        recording = withDoubles(recording).value_or(Recording{});
    }
    const ReferenceAnswers room(recording);
    std::map<std::string, std::int64_t> params;
    for (const auto& param : variant.params) {
        params[param.name] = param.value;
    }
    RunResult result;
    std::optional<Finding> failure;
    if (isPython) {
        PythonReference& python = loaded.interpreters.try_emplace(variant.reference, variant.reference).first->second;
        channel.send(MessageType::Child, std::to_string(python.id()));
        channel.send(MessageType::Phase, running);
        const PythonOutcome outcome = python.run(room.arguments(), params, order.isInDouble);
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
    std::fflush(stdout);
    channel.send(MessageType::Result, encode(result));
}

}  // namespace

ReferenceProcess::ReferenceProcess(const Variant& variant, double timeoutSeconds)
    : ReferenceProcess([&](const Overrides&) { return variant; }, timeoutSeconds) {}

ReferenceProcess::ReferenceProcess(const std::function<Variant(const Overrides&)>& variantOf, double timeoutSeconds)
    : worker_([&](const Channel& channel) {
          for (LoadedReferences loaded;;) {
              const auto order = decode<ReferenceOrder>(orders_.await());
              try {
                  computeAnswers(variantOf(order.input), order, loaded, timeoutSeconds, channel, answers_);
              } catch (const Error& error) {
                  if (!order.isInDouble) {
                      throw;
                  }
                  channel.send(MessageType::Result, encode(RunResult{.findings = {referenceFailure(error.what())}}));
              }
          }
      }),
      phase_{"starting the reference", housekeepingLimit(timeoutSeconds)} {}

void ReferenceProcess::start(const std::vector<KernelSignature>& signatures, std::size_t largestBuffer,
                             const Overrides& input) {
    order_ = {signatures, largestBuffer, input};
    postOrder();
}

void ReferenceProcess::postOrder() {
    result_.reset();
    answers_.clear();
    orders_.post(encode(order_));
}

std::optional<Recording> ReferenceProcess::repeatInDouble(const Recording& recording) {
    std::optional<Recording> wide = isAlive_ && runsInDouble_ ? withDoubles(recording) : std::nullopt;
    if (wide) {
        order_.isInDouble = true;
        postOrder();
        runsInDouble_ = !finish(*wide).failure;
    }
    return runsInDouble_ ? wide : std::nullopt;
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
    while (!result_ && !worker_.isSilent() && secondsSince(phaseStart_) < phase_.limitSeconds) {
        takeMessages(std::chrono::milliseconds(50));
    }
    isAlive_ = result_.has_value();
    const std::string ending = isAlive_ ? "" : worker_.stop();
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
