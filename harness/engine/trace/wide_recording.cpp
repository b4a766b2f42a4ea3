#include "engine/trace/wide_recording.hpp"

#include <algorithm>
#include <cstring>

namespace clcheck {
namespace {

template <typename From, typename To>
std::vector<std::byte> convertedScalars(const std::vector<std::byte>& bytes) {
    std::vector<std::byte> converted(bytes.size() / sizeof(From) * sizeof(To));
    for (std::size_t index = 0; index < bytes.size() / sizeof(From); ++index) {
        From from{};
        std::memcpy(&from, &bytes[index * sizeof from], sizeof from);
        const auto to = static_cast<To>(from);
        std::memcpy(&converted[index * sizeof to], &to, sizeof to);
    }
    return converted;
}

bool isOfFloat(const std::optional<ElementType>& type) {
    return type && type->scalar == Scalar::Float;
}

void widenContents(ElementLayout& element, Array& contents) {
    contents.type.scalar = Scalar::Double;
    contents.bytes = convertedScalars<float, double>(contents.bytes);
    element = ElementLayout::of(ElementType{Scalar::Double, element.type->lanes});
}

bool widenBinding(Binding& binding, const Parameter& parameter, const Recording& original) {
    const bool takesFloats = isOfFloat(parameter.type.element);
    if (std::ranges::any_of(parameter.type.fields, [](const Field& field) { return isOfFloat(field.type); })) {
        return false;
    }
    if (auto* part = std::get_if<BufferBinding>(&binding)) {
        const RecordedBuffer& buffer = original.buffers[part->buffer];
        part->offset *= wideningOf(buffer);
        part->size *= wideningOf(buffer);
        return !buffer.image && takesFloats == isOfFloat(buffer.element.type);
    }
    if (auto* value = std::get_if<HostValue>(&binding)) {
        const bool givesFloats = isOfFloat(value->element.type);
        if (givesFloats) {
            widenContents(value->element, value->contents);
        }
        return takesFloats == givesFloats;
    }
    if (auto* local = std::get_if<LocalSpec>(&binding); local != nullptr && takesFloats) {
        local->bytes *= 2;
    }
    return true;
}

}  // namespace

std::size_t wideningOf(const RecordedBuffer& original) {
    return isOfFloat(original.element.type) ? 2 : 1;
}

std::optional<Recording> withDoubles(const Recording& recording) {
    Recording wide{
        .launches = recording.launches, .transfers = recording.transfers, .launchNumbers = recording.launchNumbers};
    for (RecordedLaunch& launch : wide.launches) {
        for (std::size_t index = 0; index < launch.bindings.size(); ++index) {
            if (!widenBinding(launch.bindings[index], launch.signature.parameters[index], recording)) {
                return std::nullopt;
            }
        }
    }
    for (Transfer& transfer : wide.transfers) {
        const RecordedBuffer& buffer = recording.buffers[transfer.buffer];
        const std::size_t widening = buffer.image ? 1 : wideningOf(buffer);
        if (transfer.direction == Transfer::Direction::Copy &&
            wideningOf(recording.buffers[transfer.source.buffer]) != widening) {
            return std::nullopt;
        }
        transfer.bytes = widening == 1 ? transfer.bytes : convertedScalars<float, double>(transfer.bytes);
        transfer.offset *= widening;
        transfer.source.offset *= widening;
        transfer.source.size *= widening;
    }
    wide.buffers = recording.buffers;
    for (RecordedBuffer& buffer : wide.buffers) {
        if (isOfFloat(buffer.element.type) && !buffer.image) {
            buffer.byteCount *= 2;
            widenContents(buffer.element, buffer.contents);
        }
    }
    return wide;
}

std::vector<std::byte> narrowed(const RecordedBuffer& original, std::vector<std::byte> wide) {
    return isOfFloat(original.element.type) ? convertedScalars<double, float>(wide) : std::move(wide);
}

}  // namespace clcheck
