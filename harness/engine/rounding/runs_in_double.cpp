#include "engine/rounding/runs_in_double.hpp"

#include <fmt/core.h>

#include "engine/recording/wide_recording.hpp"
#include "engine/replay/failure.hpp"
#include "runtime/rounding_layout.h"

namespace clcheck {
namespace {

std::string obstacleInKernel(const KernelSignature& kernel) {
    for (const Parameter& parameter : kernel.parameters) {
        // Memory would not grow with the code. The widening knows the casts of atomic sums.
        const auto& element = parameter.type.element;
        if (parameter.isCast && element && isFloating(element->scalar) && !kernel.usesAtomics) {
            return fmt::format("`{}` is cast to a pointer of another type", parameter.name);
        }
    }
    // The probes have only the digits of a float.
    if (kernel.usesDouble && !kernel.usesAtomics && !kernel.doubtfulLoops.empty()) {
        return fmt::format("a loop of `{}` may need all digits of `double` to end", kernel.name);
    }
    return {};
}

std::vector<double> doublesIn(const std::vector<std::byte>& bytes) {
    std::vector<double> values(bytes.size() / sizeof(double));
    std::ranges::copy(bytes, std::as_writable_bytes(std::span(values)).begin());
    return values;
}

}  // namespace

bool holdsFloats(const RecordedBuffer& buffer) {
    return buffer.element.type && isFloating(buffer.element.type->scalar);
}

std::set<BufferMoment> floatingOutputsOf(const Recording& recording) {
    std::set<BufferMoment> outputs;
    for (std::size_t index = 0; index < recording.buffers.size(); ++index) {
        if (recording.buffers[index].isCompared() && holdsFloats(recording.buffers[index])) {
            outputs.insert({index});
        }
    }
    return outputs;
}

WideOutputs expectedIn(const Recording& wide) {
    WideOutputs outputs;
    for (std::size_t index = 0; index < wide.buffers.size(); ++index) {
        const RecordedBuffer& buffer = wide.buffers[index];
        if (!holdsFloats(buffer)) {
            continue;
        }
        if (!buffer.expected.empty()) {
            outputs[{index}] = doublesIn(buffer.expected);
        }
        for (const auto& [launch, bytes] : buffer.checkpoints) {
            outputs[{index, launch}] = doublesIn(bytes);
        }
    }
    return outputs;
}

Recording RunsInDouble::widen(const Recording& recording) const {
    std::string obstacle = session_.info.hasDouble ? obstacleToDoubles(recording) : "the device has no `double`";
    for (const RecordedLaunch& launch : recording.launches) {
        obstacle = obstacle.empty() ? obstacleInKernel(launch.signature) : obstacle;
    }
    if (!obstacle.empty()) {
        throw Error(obstacle);
    }
    Recording wide = withDoubles(recording).value_or(Recording{});
    std::erase_if(wide.transfers, [](const Transfer& one) { return one.direction == Transfer::Direction::Read; });
    return wide;
}

WideOutputs RunsInDouble::run(const Recording& wide, const std::set<BufferMoment>& wanted, std::uint32_t probe,
                              std::uint32_t seed) {
    const std::array words{probe, seed};
    const cl::Buffer order(session_.queue, words.begin(), words.end(), true);
    WideOutputs outputs;
    const auto take = [&](std::size_t after, const DeviceMemory& memory) {
        for (const BufferMoment& moment : wanted) {
            if (moment.launch == after) {
                outputs[moment] = doublesIn(memory.read(moment.buffer));
            }
        }
    };
    Replay replay(session_, wide, DeviceMemory::Start::Untracked, [&](std::size_t index, DeviceMemory& memory) {
        launch(wide.launches[index], memory, order);
        take(index, memory);
    });
    replay.finish();
    take(BufferMoment::atEnd, replay.memory());
    return outputs;
}

WideOutputs RunsInDouble::exact(const Recording& recording) {
    WideOutputs outputs;
    failureOf([&] { outputs = run(widen(recording), floatingOutputsOf(recording), CLC_PROBE_VALUES); });
    return outputs;
}

void RunsInDouble::launch(const RecordedLaunch& launch, DeviceMemory& memory, const cl::Buffer& order) {
    const KernelSignature& signature = launch.signature;
    if (record_ != nullptr) {
        record_->enterHousekeeping(fmt::format("running `{}` in double, to derive the tolerance", signature.name),
                                   signature.location);
    }
    if (signature.effects.prints) {
        Worker::discardOutput();
    }
    CheckedKernel& kernel = kernels_
                                .try_emplace({launch.program, signature.name}, session_.context, session_.device,
                                             programs_[launch.program].source, signature, CheckSet::none())
                                .first->second;
    const PendingLaunch pending = kernel.enqueue(session_.queue, memory.argumentsOf(launch), launch.range,
                                                 {.mayBlock = false,
                                                  .observation = Observation::RoundingInDouble,
                                                  .prepareObservations = [&](const CheckedSource&) { return order; }});
    if (pending.kernelEvent() == nullptr) {
        throw Error(fmt::format("`{}` has no form in double ({})", signature.name, pending.obstacle));
    }
    pending.collect();
}

}  // namespace clcheck
