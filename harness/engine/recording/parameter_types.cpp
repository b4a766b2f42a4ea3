#include "engine/recording/parameter_types.hpp"

namespace clcheck {
namespace {

void giveType(ElementLayout& element, Array& contents, std::size_t byteCount, const ValueType& type) {
    if (type.size == 0 || byteCount % type.size != 0) {
        return;
    }
    element = ElementLayout::of(type);
    contents.type = type.element.value_or(ElementType{});
    contents.shape = {byteCount / type.size};
    if (!type.element) {
        contents.shape.push_back(type.size);
    }
}

}  // namespace

RecordedBuffer bufferLike(const Parameter& parameter, std::size_t byteCount) {
    RecordedBuffer buffer{.name = parameter.name,
                          .element = ElementLayout::of(ElementType{}),
                          .contents = {{}, {byteCount}},
                          .byteCount = byteCount};
    giveType(buffer.element, buffer.contents, byteCount, parameter.type);
    return buffer;
}

void giveParameterTypes(Recording& recording) {
    std::vector<bool> isTyped(recording.buffers.size());
    for (RecordedLaunch& launch : recording.launches) {
        for (std::size_t index = 0; index < launch.bindings.size(); ++index) {
            const Parameter& parameter = launch.signature.parameters[index];
            if (auto* value = std::get_if<HostValue>(&launch.bindings[index])) {
                giveType(value->element, value->contents, value->contents.bytes.size(), parameter.type);
            } else if (const auto* part = std::get_if<BufferBinding>(&launch.bindings[index])) {
                RecordedBuffer& buffer = recording.buffers[part->buffer];
                if (!buffer.image && (parameter.isWritten || !isTyped[part->buffer])) {
                    giveType(buffer.element, buffer.contents, buffer.byteCount, parameter.type);
                    isTyped[part->buffer] = true;
                }
            }
        }
    }
}

}  // namespace clcheck
