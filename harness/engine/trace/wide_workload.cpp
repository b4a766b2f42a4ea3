#include "engine/trace/wide_workload.hpp"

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

bool widenBinding(Binding& binding, const Parameter& parameter, const Workload& original) {
    const bool takesFloats = isOfFloat(parameter.type.element);
    if (std::ranges::any_of(parameter.type.fields, [](const Field& field) { return isOfFloat(field.type); })) {
        return false;
    }
    if (auto* part = std::get_if<BufferBinding>(&binding)) {
        const HostBuffer& buffer = original.buffers[part->buffer];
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

std::size_t wideningOf(const HostBuffer& original) {
    return isOfFloat(original.element.type) ? 2 : 1;
}

std::optional<Workload> withDoubles(const Workload& workload) {
    Workload wide{.launches = workload.launches};
    for (BoundLaunch& launch : wide.launches) {
        for (std::size_t index = 0; index < launch.bindings.size(); ++index) {
            if (!widenBinding(launch.bindings[index], launch.signature.parameters[index], workload)) {
                return std::nullopt;
            }
        }
    }
    wide.buffers = workload.buffers;
    for (HostBuffer& buffer : wide.buffers) {
        if (isOfFloat(buffer.element.type) && !buffer.image) {
            buffer.byteCount *= 2;
            widenContents(buffer.element, buffer.contents);
        }
    }
    return wide;
}

std::vector<std::byte> narrowed(const HostBuffer& original, std::vector<std::byte> wide) {
    return isOfFloat(original.element.type) ? convertedScalars<double, float>(wide) : std::move(wide);
}

}  // namespace clcheck
