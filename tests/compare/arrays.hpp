#pragma once

#include <cstring>
#include <vector>

#include "core/data/array.hpp"
#include "diagnose/compare/buffer_layout.hpp"

namespace clcheck {

template <typename T>
Array arrayOf(std::string_view type, std::vector<std::size_t> shape, const std::vector<T>& values) {
    const auto* bytes = reinterpret_cast<const std::byte*>(values.data());
    return {*parseElementType(type), std::move(shape), {bytes, bytes + values.size() * sizeof(T)}};
}

template <typename T>
std::vector<T> valuesOf(const Array& array) {
    std::vector<T> values(array.bytes.size() / sizeof(T));
    std::memcpy(values.data(), array.bytes.data(), array.bytes.size());
    return values;
}

/// Its padding is spelt out, so that tests can fill it.
struct Particle {
    float mass;
    std::int16_t id;
    std::int16_t padding;
};

inline BufferLayout particleLayout() {
    return {.fields = {{"mass", {Scalar::Float}, 0}, {"id", {Scalar::Short}, 4}}};
}

}  // namespace clcheck
