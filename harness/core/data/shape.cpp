#include "core/data/shape.hpp"

#include <fmt/core.h>

#include "core/data/limits.hpp"
#include "core/support/error.hpp"

namespace clcheck {

std::size_t volumeOf(const Shape& shape, std::size_t factor) {
    std::size_t volume = factor;
    for (const std::size_t size : shape) {
        if (__builtin_mul_overflow(volume, size, &volume) || volume > limits::bufferBytes) {
            throw Error(fmt::format("the shape {} is too large; the limit for a buffer is {} GiB", formatShape(shape),
                                    limits::bufferBytes >> 30));
        }
    }
    return volume;
}

std::string formatShape(const Shape& shape) {
    std::string sizes;
    for (const std::size_t size : shape) {
        sizes += (sizes.empty() ? "" : ", ") + std::to_string(size);
    }
    return "[" + sizes + "]";
}

}  // namespace clcheck
