#include "engine/recording/wide_recording.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <clcheck/types.hpp>
#include <cstring>

namespace clcheck {
namespace {

template <typename From, typename To>
std::vector<std::byte> convertedScalars(const std::vector<std::byte>& bytes) {
    std::vector<std::byte> converted(bytes.size() / sizeof(From) * sizeof(To));
    for (std::size_t index = 0; index < bytes.size() / sizeof(From); ++index) {
        From from{};
        std::memcpy(static_cast<void*>(&from), &bytes[index * sizeof from], sizeof from);
        const auto to = static_cast<To>(from);
        std::memcpy(&converted[index * sizeof to], &to, sizeof to);
    }
    return converted;
}

std::size_t wideningOfType(const std::optional<ElementType>& type) {
    return type && isFloating(type->scalar) ? sizeof(double) / sizeOf(type->scalar) : 1;
}

void widenBytes(std::vector<std::byte>& bytes, std::size_t widening) {
    if (widening > 1) {
        bytes = widening == 2 ? convertedScalars<float, double>(bytes) : convertedScalars<Half, double>(bytes);
    }
}

void widenContents(ElementLayout& element, Array& contents) {
    if (const std::size_t widening = wideningOfType(element.type); widening > 1) {
        contents.type.scalar = Scalar::Double;
        widenBytes(contents.bytes, widening);
        element = ElementLayout::of(ElementType{Scalar::Double, element.type->lanes});
    }
}

std::string obstacleIn(const Binding& binding, const Parameter& parameter, const Recording& recording) {
    if (std::ranges::any_of(parameter.type.fields, [](const Field& field) { return wideningOfType(field.type) > 1; })) {
        return fmt::format("`{}` has floats in a struct", parameter.name);
    }
    const auto* part = std::get_if<BufferBinding>(&binding);
    const auto* value = std::get_if<HostValue>(&binding);
    if (part != nullptr && recording.buffers[part->buffer].image) {
        return fmt::format("`{}` is an image", parameter.name);
    }
    if (part == nullptr && value == nullptr) {
        return {};
    }
    const ElementLayout& given = part != nullptr ? recording.buffers[part->buffer].element : value->element;
    return wideningOfType(given.type) == wideningOfType(parameter.type.element)
               ? ""
               : fmt::format("host and kernel give `{}` different types", parameter.name);
}

void widenBinding(Binding& binding, const Parameter& parameter) {
    const std::size_t widening = wideningOfType(parameter.type.element);
    if (auto* part = std::get_if<BufferBinding>(&binding)) {
        part->offset *= widening;
        part->size *= widening;
    } else if (auto* value = std::get_if<HostValue>(&binding)) {
        widenContents(value->element, value->contents);
    } else if (auto* local = std::get_if<LocalSpec>(&binding)) {
        local->bytes *= widening;
    }
}

}  // namespace

std::size_t wideningOf(const RecordedBuffer& original) {
    return original.image ? 1 : wideningOfType(original.element.type);
}

std::string obstacleToDoubles(const Recording& recording) {
    for (const RecordedLaunch& launch : recording.launches) {
        for (std::size_t index = 0; index < launch.bindings.size(); ++index) {
            std::string obstacle = obstacleIn(launch.bindings[index], launch.signature.parameters[index], recording);
            if (!obstacle.empty()) {
                return obstacle;
            }
        }
    }
    for (const Transfer& transfer : recording.transfers) {
        const RecordedBuffer& target = recording.buffers[transfer.buffer];
        if (transfer.direction == Transfer::Direction::Copy &&
            wideningOf(recording.buffers[transfer.source.buffer]) != wideningOf(target)) {
            return fmt::format("`{}` is copied from memory of another type", target.name);
        }
    }
    return {};
}

std::optional<Recording> withDoubles(const Recording& recording) {
    if (!obstacleToDoubles(recording).empty()) {
        return std::nullopt;
    }
    Recording wide = recording;
    for (RecordedLaunch& launch : wide.launches) {
        for (std::size_t index = 0; index < launch.bindings.size(); ++index) {
            widenBinding(launch.bindings[index], launch.signature.parameters[index]);
        }
    }
    for (Transfer& transfer : wide.transfers) {
        const std::size_t widening = wideningOf(recording.buffers[transfer.buffer]);
        widenBytes(transfer.bytes, widening);
        transfer.offset *= widening;
        transfer.source.offset *= widening;
        transfer.source.size *= widening;
    }
    for (RecordedBuffer& buffer : wide.buffers) {
        buffer.expected = {};
        buffer.checkpoints.clear();
        if (!buffer.image) {
            buffer.byteCount *= wideningOf(buffer);
            widenContents(buffer.element, buffer.contents);
        }
    }
    for (HostValue& value : wide.values) {
        widenContents(value.element, value.contents);
    }
    return wide;
}

std::vector<std::byte> narrowed(const RecordedBuffer& original, std::vector<std::byte> wide) {
    const std::size_t widening = wideningOf(original);
    if (widening == 1) {
        return wide;
    }
    return widening == 2 ? convertedScalars<double, float>(wide) : convertedScalars<double, Half>(wide);
}

}  // namespace clcheck
