#include "tools/fix/screen/test_bench.hpp"

#include <algorithm>
#include <utility>

#include "driver/builds/driver_build.hpp"
#include "engine/replay/replay.hpp"
#include "engine/rounding/judge.hpp"

namespace clcheck::fix {
namespace {

constexpr double faultLoss = 0.05;
constexpr std::uint32_t firstStepLimit = 256;
constexpr std::uint32_t lastStepLimit = 1U << 20U;

/// See `table` in messages.hpp.
std::vector<cl_ulong> sizesOf(const RecordedLaunch& launch) {
    std::vector<cl_ulong> words{launch.bindings.size()};
    for (const Binding& binding : launch.bindings) {
        const auto* part = std::get_if<BufferBinding>(&binding);
        const auto* local = std::get_if<LocalSpec>(&binding);
        words.insert(words.end(), {part != nullptr ? part->size : (local != nullptr ? local->bytes : 0), 0});
    }
    return words;
}

}  // namespace

TestBench::TestBench(const DeviceSession& session, const Variant& variant, const SwitchedSource& source,
                     BenchRules rules)
    : session_(session),
      source_(source),
      rules_(rules),
      parsed_(variant, session),
      table_(session_.context, CL_MEM_READ_WRITE, source.table({}).size() * sizeof(cl_uint)) {
    unedited_.reserve(parsed_.programs.size());
    for (const InstrumentRequest& program : parsed_.programs) {
        unedited_.push_back({program.source});
    }
}

GuardedBatch TestBench::guard() const {
    return guardBatch(source_, parsed_.programs, parsed_.files);
}

void TestBench::build(const GuardedBatch& batch) {
    for (const EditResponse& guarded : batch.programs) {
        const auto turn = awaitTurnToBuild(session_.device, guarded.guardedText);
        cl::Program& program = programs_.emplace_back(session_.context, guarded.guardedText);
        try {
            program.build(session_.device, guarded.options.c_str());
        } catch (const cl::Error&) {
            throw Error("the driver refuses the source with the candidates in it: " +
                        program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(session_.device));
        }
    }
}

std::optional<Recording> TestBench::record(const Variant& variant) const {
    if (variant.launches.size() != parsed_.signatures.size()) {
        return std::nullopt;
    }
    return makeRecording(variant, parsed_.signatures, session_.info.largestBuffer, &parsed_.sources);
}

bool TestBench::take(std::size_t input, Recording recording) {
    Input& prepared = inputs_[input] = {.stepLimit = 16 * firstStepLimit};
    for (std::size_t index = 0; index < recording.buffers.size(); ++index) {
        RecordedBuffer& buffer = recording.buffers[index];
        if (buffer.isCompared() && !buffer.expected.empty()) {
            prepared.outputs.try_emplace(index, buffer, rules_.roundingMargin);
        }
        if (buffer.startsUninitialized() && buffer.contents.bytes.empty() && rules_.spoilsUnwritten) {
            buffer.contents.bytes.assign(buffer.byteCount, std::byte{0x4d});
        }
    }
    for (const RecordedLaunch& launch : recording.launches) {
        prepared.sizes.emplace_back(session_.context, CL_MEM_READ_WRITE, sizesOf(launch).size() * sizeof(cl_ulong));
    }
    prepared.recording = std::move(recording);
    return !prepared.outputs.empty() || !rules_.needsExpected;
}

Reading TestBench::calibrate(std::size_t input) {
    std::uint32_t& limit = inputs_.at(input).stepLimit;
    limit = firstStepLimit;
    Reading reading = runUpTo(limit, input, {});
    while (reading.score.runsTooLong && limit < lastStepLimit) {
        limit *= 8;
        reading = runUpTo(limit, input, {});
    }
    // The mistake may be a loop that ends too early, or one that never ends.
    limit = reading.score.runsTooLong ? 64 * firstStepLimit : 16 * limit;
    return reading;
}

Reading TestBench::run(std::size_t input, const Picks& picks) {
    constexpr double longestWait = 0.1;
    const Clock::time_point start = Clock::now();
    for (std::uint32_t limit = inputs_.at(input).stepLimit;; limit *= 4) {
        Reading reading = runUpTo(limit, input, picks);
        const Score& score = reading.score;
        const bool hasWaited = limit > inputs_.at(input).stepLimit && secondsSince(start) > longestWait;
        if (!rules_.waitsForLoops || !score.runsTooLong || score.goesOutside || score.dividesByZero || hasWaited ||
            limit > UINT32_MAX / 4) {
            return reading;
        }
    }
}

Reading TestBench::runUpTo(std::uint32_t stepLimit, std::size_t input, const Picks& picks) {
    Input& prepared = inputs_.at(input);
    std::vector<std::uint32_t> words = source_.table(picks);
    words[table::stepLimitWord] = stepLimit;
    session_.queue.enqueueWriteBuffer(table_, CL_FALSE, 0, words.size() * sizeof(cl_uint), words.data());
    std::list<std::vector<cl_ulong>> sizes;
    const auto runSwitched = [&](std::size_t index, DeviceMemory& memory) {
        const RecordedLaunch& launch = prepared.recording.launches[index];
        cl::Kernel& kernel = kernels_[{launch.program, launch.signature.name}];
        if (kernel() == nullptr) {
            kernel = cl::Kernel(programs_[launch.program], launch.signature.name.c_str());
        }
        sizes.push_back(sizesOf(launch));
        session_.queue.enqueueWriteBuffer(prepared.sizes[index], CL_FALSE, 0, sizes.back().size() * sizeof(cl_ulong),
                                          sizes.back().data());
        std::vector<Argument> arguments = memory.argumentsOf(launch);
        arguments.insert(arguments.end(), {BufferArgument{table_}, BufferArgument{prepared.sizes[index]}});
        Range range = launch.range;
        if (!range.local && input > 0) {
            // The driver would choose a size for each input; see Quirk::CompilesAtLaunch.
            range.local = {1, 1, 1};
        }
        enqueuePlain(session_.queue, kernel, arguments, range);
    };
    Replay replay(session_, prepared.recording, DeviceMemory::Start::Untracked, runSwitched);
    replay.runLaunches(prepared.recording.launches.size());
    session_.queue.enqueueReadBuffer(table_, CL_TRUE, 0, table::firstFreeWord * sizeof(cl_uint), words.data());
    Reading reading{{.goesOutside = words[table::outsideWord] != 0,
                     .dividesByZero = words[table::zeroDivisorWord] != 0,
                     .runsTooLong = words[table::stepLimitWord] == 0}};
    Score& score = reading.score;
    score.loss = score.goesOutside || score.dividesByZero || score.runsTooLong ? faultLoss : 0;
    score.arms = std::ranges::count(std::span(words).subspan(table::firstArmWord, table::armWords), 1U);
    if (picks.empty() && !score.runsTooLong && !std::exchange(prepared.hasTolerance, true)) {
        Judge judge(runsInDouble_, prepared.recording);
        for (auto& [buffer, closeness] : prepared.outputs) {
            closeness.allow(judge.roomForEdits(buffer, replay.memory().read(buffer)));
        }
    }
    for (const auto& [buffer, closeness] : prepared.outputs) {
        score.loss += closeness.loss(replay.memory().read(buffer), reading.residuals) /
                      static_cast<double>(prepared.outputs.size());
    }
    return reading;
}

}  // namespace clcheck::fix
