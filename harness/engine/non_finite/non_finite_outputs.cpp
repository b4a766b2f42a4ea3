#include "engine/non_finite/non_finite_outputs.hpp"

#include "engine/recording/float_slots.hpp"

namespace clcheck {
namespace {

/// The last kernel to write a buffer may know its type better than the host.
FloatSlots floatSlotsOf(const Recording& recording, std::size_t index) {
    const RecordedBuffer& buffer = recording.buffers[index];
    if (!buffer.writers.empty()) {
        const RecordedLaunch& launch = recording.launches[buffer.writers.back()];
        for (std::size_t argument = 0; argument < launch.bindings.size(); ++argument) {
            const auto* part = std::get_if<BufferBinding>(&launch.bindings[argument]);
            const Parameter& parameter = launch.signature.parameters[argument];
            if (part != nullptr && part->buffer == index && parameter.storedFloat) {
                return FloatSlots(ElementLayout::of(withStoredType(parameter).type));
            }
        }
    }
    return FloatSlots(buffer.element);
}

/// Calls `visit(slots, bytes, start)` for all data that the host gives.
void forEachInput(auto& recording, const auto& visit) {
    for (auto& buffer : recording.buffers) {
        visit(FloatSlots(buffer.element), buffer.contents.bytes, 0);
    }
    for (auto& transfer : recording.transfers) {
        visit(FloatSlots(recording.buffers[transfer.buffer].element), transfer.bytes, transfer.offset);
    }
    for (auto& launch : recording.launches) {
        for (auto& binding : launch.bindings) {
            if (auto* value = std::get_if<HostValue>(&binding)) {
                visit(FloatSlots(value->element), value->contents.bytes, 0);
            }
        }
    }
}

}  // namespace

std::vector<NonFiniteValue> nonFiniteOutputs(const Recording& recording,
                                             const std::map<std::size_t, std::vector<std::byte>>& contents) {
    std::vector<NonFiniteValue> values;
    for (const auto& output : contents) {
        const RecordedBuffer& buffer = recording.buffers[output.first];
        const std::vector<std::byte>& bytes = output.second;
        if (!buffer.isOutput()) {
            continue;
        }
        floatSlotsOf(recording, output.first).forEachNonFinite(bytes, 0, [&](std::size_t byte, Scalar type) {
            const unsigned floatClass = classOfFloat(&bytes[byte], type);
            if (buffer.expected.size() != bytes.size() || classOfFloat(&buffer.expected[byte], type) != floatClass) {
                values.push_back({output.first, byte, type, floatClass});
            }
        });
    }
    return values;
}

std::optional<Recording> withFiniteInputs(const Recording& recording) {
    bool hasAny = false;
    forEachInput(recording, [&](const FloatSlots& slots, std::span<const std::byte> bytes, std::size_t start) {
        hasAny = hasAny || slots.classesIn(bytes, start) != 0;
    });
    if (!hasAny) {
        return std::nullopt;
    }
    Recording finite = recording;
    forEachInput(finite, [](const FloatSlots& slots, std::span<std::byte> bytes, std::size_t start) {
        slots.makeFinite(bytes, start);
    });
    return finite;
}

}  // namespace clcheck
