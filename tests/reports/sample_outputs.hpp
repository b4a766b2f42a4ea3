#pragma once

#include <clcheck/types.hpp>
#include <cstring>

#include "diagnose/compare/comparison.hpp"

// Outputs from functions of a scalar's index.

namespace clcheck::test {

template <typename T>
Array arrayOf(const std::vector<std::size_t>& shape, unsigned lanes, const auto& valueAt) {
    Array array{{parseElementType(detail::scalarName<T>())->scalar, lanes}, shape};
    std::size_t count = array.type.storedLanes();
    for (const std::size_t size : shape) {
        count *= size;
    }
    array.bytes.resize(count * sizeof(T));
    for (std::size_t index = 0; index < count; ++index) {
        const auto value = static_cast<T>(valueAt(index));
        std::memcpy(&array.bytes[index * sizeof(T)], &value, sizeof value);
    }
    return array;
}

template <typename T>
OutputComparison outputOf(const std::string& name, const std::vector<std::size_t>& shape, unsigned lanes,
                          const auto& expectedAt, const auto& actualAt) {
    OutputComparison output{name, arrayOf<T>(shape, lanes, actualAt), arrayOf<T>(shape, lanes, expectedAt)};
    compareOutput(output, {});
    return output;
}

}  // namespace clcheck::test
