#include "engine/rounding/input_traits.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/data/array_values.hpp"

namespace clcheck {
namespace {

/// To show a pattern.
constexpr std::size_t tooFew = 32;

struct InputScalars {
    ArrayValues values;
    std::size_t count = 0;
    bool areFloats = false;
};

std::vector<InputScalars> inputScalarsOf(const Recording& recording) {
    std::vector<InputScalars> inputs;
    const auto add = [&](const RecordedBuffer& buffer, const std::vector<std::byte>& bytes) {
        const Scalar scalar = buffer.contents.type.scalar;
        if (!bytes.empty()) {
            inputs.push_back({{bytes.data(), scalar}, bytes.size() / sizeOf(scalar), isFloating(scalar)});
        }
    };
    for (const RecordedBuffer& buffer : recording.buffers) {
        add(buffer, buffer.contents.bytes);
    }
    for (const Transfer& transfer : recording.transfers) {
        add(recording.buffers[transfer.buffer], transfer.bytes);
    }
    return inputs;
}

bool isConstantInput(const InputScalars& input) {
    for (std::size_t index = 1; index < input.count; ++index) {
        if (input.values.bits(index) != input.values.bits(0)) {
            return false;
        }
    }
    return true;
}

/// Its values repeat, or each is near the one before, as in a ramp or a wave.
bool isRegularInput(const InputScalars& input) {
    const std::size_t count = std::min<std::size_t>(input.count, 4096);
    if (count < tooFew) {
        return false;
    }
    std::set<std::uint64_t> distinct;
    double nearSteps = 0;
    double farSteps = 0;
    for (std::size_t index = 1; index < count; ++index) {
        const double value = input.values.number(index);
        distinct.insert(input.values.bits(index));
        nearSteps += std::abs(value - input.values.number(index - 1));
        farSteps += std::abs(value - input.values.number(index * 2654435761U % count));
    }
    return distinct.size() * distinct.size() <= count || 2 * nearSteps < farSteps;
}

Regularity regularityOf(const Recording& recording) {
    std::vector<InputScalars> inputs = inputScalarsOf(recording);
    if (!inputs.empty() && std::ranges::all_of(inputs, isConstantInput)) {
        return Regularity::Constant;
    }
    // Beside floats, integers are mostly indices and masks. Without data, the kernel makes its terms by some rule.
    if (std::ranges::any_of(inputs, &InputScalars::areFloats)) {
        std::erase_if(inputs, [](const InputScalars& input) { return !input.areFloats; });
    }
    const bool hasData = std::ranges::any_of(inputs, [](const InputScalars& input) { return input.count >= tooFew; });
    return !hasData || std::ranges::any_of(inputs, isRegularInput) ? Regularity::Regular : Regularity::Irregular;
}

bool isOfHalves(const RecordedBuffer& buffer) {
    return buffer.element.type && buffer.element.type->scalar == Scalar::Half;
}

/// The launches that read halves which an earlier one has stored, or which are an output already.
unsigned countHalfStages(const Recording& recording) {
    unsigned stages = 0;
    for (std::size_t number = 0; number < recording.launches.size(); ++number) {
        const RecordedLaunch& launch = recording.launches[number];
        bool readsStored = false;
        for (std::size_t index = 0; index < launch.bindings.size(); ++index) {
            const auto* part = std::get_if<BufferBinding>(&launch.bindings[index]);
            const RecordedBuffer* buffer = part == nullptr ? nullptr : &recording.buffers[part->buffer];
            if (buffer != nullptr && isOfHalves(*buffer) && launch.signature.parameters[index].isRead &&
                !buffer->writers.empty()) {
                readsStored |= buffer->writers.front() < number || buffer->role == Role::Out;
            }
        }
        stages += readsStored ? 1 : 0;
    }
    return stages;
}

}  // namespace

Precision precisionOf(const Recording& recording, Scalar output) {
    const bool computesInHalf =
        std::ranges::any_of(recording.buffers, isOfHalves) &&
        std::ranges::any_of(recording.launches, [](const RecordedLaunch& launch) { return launch.signature.usesHalf; });
    // Halves may be multiplied in their own type, but a result is owed the digits of its type from every sum.
    const bool isAllHalf = computesInHalf && output == Scalar::Half;
    return {.output = output,
            .arithmetic = output == Scalar::Half && !isAllHalf ? Scalar::Float : output,
            .halfRoundings = countHalfStages(recording) + (computesInHalf && !isAllHalf ? 1 : 0),
            .inputs = regularityOf(recording)};
}

double largestInputOf(const Recording& recording) {
    double largest = 0;
    for (const InputScalars& input : inputScalarsOf(recording)) {
        for (std::size_t index = 0; index < input.count; ++index) {
            const double size = std::abs(input.values.number(index));
            largest = std::isfinite(size) ? std::max(largest, size) : largest;
        }
    }
    return largest;
}

std::size_t mostScalarsOf(const Recording& recording) {
    std::size_t most = 0;
    for (const RecordedBuffer& buffer : recording.buffers) {
        most = std::max(most, buffer.byteCount / sizeOf(buffer.contents.type.scalar));
    }
    return most;
}

}  // namespace clcheck
