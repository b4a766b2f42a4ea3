#include "layer/launch/checked_launch.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#include "layer/capture/capture.hpp"
#include "layer/launch/deferred_launches.hpp"
#include "layer/launch/host_gates.hpp"
#include "layer/objects/buffer_record.hpp"
#include "layer/settings.hpp"
#include "layer/shared/addressed_launch.hpp"
#include "layer/verify/verified_launch.hpp"

namespace clcheck::layer {
namespace {

/// Counts a launch as in flight, so that `exec` knows of it if the process ends now.
class InFlight {
public:
    InFlight(KernelLog& log, Watch watch) : log_(log), watch_(watch) { log_.countInFlight(watch_, 1); }
    ~InFlight() { log_.countInFlight(watch_, -1); }
    InFlight(const InFlight&) = delete;
    InFlight& operator=(const InFlight&) = delete;

private:
    KernelLog& log_;
    Watch watch_;
};

/// Lets `exec` show which kernel the program is waiting for.
struct ShownLaunch {
    explicit ShownLaunch(const KernelTwin& twin) { settings().activity->enterLaunch(twin.name()); }
    ~ShownLaunch() { settings().activity->leaveLaunch(); }
    ShownLaunch(const ShownLaunch&) = delete;
    ShownLaunch& operator=(const ShownLaunch&) = delete;
};

struct UnsupportedArgument : std::runtime_error {
    using runtime_error::runtime_error;
};

/// Turns the recorded arguments into those of a checked launch.
class ArgumentBinder {
public:
    ArgumentBinder(const Launch& launch, LaunchOptions& options) : launch_(launch), options_(options) {}

    /// Throws UnsupportedArgument, with the reason why the launch cannot be checked.
    std::vector<Argument> bindAll() {
        const auto& parameters = launch_.twin->signature().parameters;
        if (parameters.size() != launch_.kernel->arguments.size()) {
            throw UnsupportedArgument("the driver and Clang disagree on its parameters");
        }
        if (launch_.witness.reportFalseHandle(launch_.twin->signature())) {
            throw UnsupportedArgument("an argument is no memory object");
        }
        if (hasUnseenVariables(launch_)) {
            throw UnsupportedArgument("an extension lets the program reach its variables unseen");
        }
        std::vector<Argument> arguments;
        arguments.reserve(parameters.size());
        for (const Parameter& parameter : parameters) {
            arguments.push_back(bind(parameter, launch_.kernel->arguments[arguments.size()]));
        }
        offerAddressedMemory(launch_, arguments, options_);
        return arguments;
    }

private:
    Argument bind(const Parameter& parameter, const RawArgument& raw) {
        if (raw.state == RawArgument::State::SharedVirtualMemory) {
            if (const auto shared = bindSharedPointer(raw, launch_.twin->signature())) {
                return *shared;
            }
            throw UnsupportedArgument(fmt::format("`{}` points to host memory of unknown extent", parameter.name));
        }
        if (raw.state == RawArgument::State::Unset) {
            throw UnsupportedArgument(fmt::format("`{}` was not set by clSetKernelArg", parameter.name));
        }
        switch (parameter.kind) {
            case ParameterKind::Value:
                return ValueArgument{raw.bytes};
            case ParameterKind::Local:
                return LocalArgument{raw.size};
            case ParameterKind::Buffer:
                return BufferArgument{.buffer = cl::Buffer(raw.handle<cl_mem>(), true),
                                      .writtenMap = mapOf(raw.handle<cl_mem>())};
            case ParameterKind::Image:
                return ImageArgument{cl::Memory(raw.handle<cl_mem>(), true), mapOf(raw.handle<cl_mem>())};
            case ParameterKind::Sampler:
                return SamplerArgument{cl::Sampler(raw.handle<cl_sampler>(), true)};
            default:
                throw UnsupportedArgument(fmt::format("`{}` has the type {}", parameter.name, parameter.type.spelling));
        }
    }

    /// Arguments within one buffer get one answer.
    cl::Buffer mapOf(cl_mem buffer) {
        const auto record = buffers().find(buffer);
        if (!record) {
            return {};
        }
        const auto [entry, isNew] = maps_.try_emplace(record->written.get());
        if (isNew) {
            const WrittenMap map = record->written->mapForLaunch(launch_.device, options_.mayBlock);
            entry->second = map.buffer;
            if (map.ready() != nullptr) {
                options_.waitFor.push_back(map.ready);
            }
        }
        return entry->second;
    }

    const Launch& launch_;
    LaunchOptions& options_;
    std::map<WrittenBytes*, cl::Buffer> maps_;
};

struct EnqueuedLaunch {
    std::shared_ptr<KernelTwin> twin;
    std::uint64_t number = 0;
    LaunchWitness witness;
    PendingLaunch pending;
    std::optional<Capturable> snapshot;
    /// Set for a launch that is waited for: without profiling, the wait is the only measure of its time.
    std::optional<std::chrono::steady_clock::time_point> start;
    std::shared_ptr<const ProgramState> state;  ///< The program may be released while the kernel runs.

    void collect() const {
        LaunchOutcome outcome;
        bool hasRun = true;
        try {
            outcome = pending.collect();
        } catch (const cl::Error& failure) {
            hasRun = false;
            outcome.findings = {uncheckedBecause("the launch did not complete: " + inWords(failure))};
        }
        Timings seconds = twin->takeSetUpSeconds();
        seconds.checkedKernel = outcome.deviceSeconds;
        if (outcome.deviceSeconds == 0 && start) {
            const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - *start;
            seconds.checkedKernel = std::max(0.0, elapsed.count() - seconds.instrument - seconds.build);
        }
        witness.complete(twin->signature(), outcome.footprints, outcome.findings);
        twin->results().batching.count(!outcome.findings.empty(), start ? seconds.checkedKernel : 0);
        twin->recordLaunch(hasRun, number, outcome.findings, seconds);
        twin->results().log.addLines(outcome.coverage, settings().session.countsLines);
        if (snapshot && hasRun) {
            captureIfWanted(*twin, number, outcome.findings, *snapshot);
        }
    }
};

Substitution enqueueTwin(const Launch& launch) {
    KernelTwin& twin = *launch.twin;
    const ShownLaunch shown(twin);
    const PermitToWait permit;
    LaunchOptions options{.waitFor = launch.waitFor, .mayBlock = permit.granted()};
    options.footprintArguments = launch.witness.wantedFootprints(twin.signature());
    options.observation = settings().session.countsLines ? Observation::Counts : Observation::Lines;
    const auto arguments = ArgumentBinder(launch, options).bindAll();
    VerificationPlan::Form* form =
        options.mayBlock ? twin.results().verification.formIfDue(LaunchShape(twin.signature(), arguments, launch.range))
                         : nullptr;
    const bool needsSnapshot = mayBeCaptured(launch);
    const bool isRoutine =
        form == nullptr && !needsPlainResult(twin) && options.footprintArguments.empty() && !needsSnapshot;
    options.mayBlock = options.mayBlock && !(isRoutine && twin.results().batching.admits(launch.range));
    twin.results().log.noteLaunchSite(launch.witness.sitePlaceholder());
    auto inFlight = std::make_shared<InFlight>(twin.results().log, options.mayBlock ? Watch::Waiting : Watch::Deferred);
    EnqueuedLaunch enqueued{
        .twin = launch.twin, .number = launch.number, .witness = launch.witness, .state = launch.state};
    if (needsSnapshot) {
        contained([&] { enqueued.snapshot = prepareCapture(launch, arguments, options); });
    }
    if (options.mayBlock) {
        enqueued.start = std::chrono::steady_clock::now();
    }
    enqueued.pending = enqueueVerified(launch, arguments, options, form);
    const cl::Event event = enqueued.pending.kernelEvent;
    if (event() == nullptr) {
        return {.obstacles = enqueued.pending.collect().findings};
    }
    // From here on the kernel runs, so no failure may lead to a plain launch as well.
    contained([&] {
        if (options.mayBlock) {
            enqueued.collect();
        } else {
            const cl::Event last = enqueued.pending.lastEvent;
            deferLaunch(launch.queue, event, last, [enqueued = std::move(enqueued), inFlight] { enqueued.collect(); });
        }
    });
    return {.event = event};
}

}  // namespace

Substitution substitute(const Launch& launch) {
    const KernelTwin& twin = *launch.twin;
    if (!settings().launches.empty() && !settings().launches.contains(launch.number)) {
        return {};
    }
    if (twin.obstacle()) {
        return {.obstacles = {*twin.obstacle()}};
    }
    const auto ranPlain = [&](const std::string& reason) {
        Finding obstacle = uncheckedBecause(reason);
        obstacle.location = twin.signature().location;
        return Substitution{.obstacles = {obstacle}};
    };
    try {
        return twin.checked() == nullptr ? Substitution{} : enqueueTwin(launch);
    } catch (const UnsupportedArgument& unsupported) {
        return ranPlain(unsupported.what());
    } catch (const std::exception& failure) {
        return ranPlain(explainObstacle(failure));
    }
}

}  // namespace clcheck::layer
