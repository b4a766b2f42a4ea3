#pragma once

#include <gmock/gmock.h>

#include <clcheck/types.hpp>
#include <cmath>
#include <cstring>
#include <random>

#include "diagnose/compare/comparison.hpp"
#include "diagnose/explain/explain.hpp"

namespace clcheck::test {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::UnorderedElementsAre;

inline constexpr std::size_t width = 48;
inline constexpr std::size_t height = 36;

template <typename T>
std::vector<T> generated(std::size_t count, const auto& valueAt) {
    std::vector<T> values(count);
    for (std::size_t index = 0; index < count; ++index) {
        values[index] = static_cast<T>(valueAt(index));
    }
    return values;
}

template <typename T>
std::vector<T> randomValues(double low, double high, std::size_t count = width * height, unsigned seed = 1) {
    std::mt19937 random(seed);
    const double span = high - low + (std::is_integral_v<T> ? 1 : 0);
    return generated<T>(count, [&](std::size_t) {
        const double value = low + span * (static_cast<double>(random()) / 0x1p32);
        return std::is_integral_v<T> ? std::floor(value) : value;
    });
}

template <typename T>
std::vector<T> mapped(const std::vector<T>& values, const auto& change) {
    return generated<T>(values.size(), [&](std::size_t index) { return change(values[index]); });
}

/// An image of the usual size, from its value at (x, y).
template <typename T>
std::vector<T> picture(const auto& valueAt) {
    return generated<T>(width * height, [&](std::size_t index) { return valueAt(index % width, index / width); });
}

template <typename T>
OutputComparison compared(const std::vector<T>& actual, const std::vector<T>& expected,
                          const std::vector<std::size_t>& shape = {height, width}, unsigned lanes = 1,
                          const Tolerance& tolerance = {}) {
    const auto arrayOf = [&](const std::vector<T>& values) {
        Array array{{parseElementType(detail::scalarName<T>())->scalar, lanes}, shape};
        array.bytes.resize(values.size() * sizeof(T));
        std::memcpy(array.bytes.data(), values.data(), array.bytes.size());
        return array;
    };
    OutputComparison output{.name = "out", .actual = arrayOf(actual), .expected = arrayOf(expected)};
    EXPECT_TRUE(compareOutput(output, tolerance).has_value()) << "the test's output does not mismatch";
    return output;
}

inline std::vector<Explanation> explained(OutputComparison output) {
    std::vector<OutputComparison> outputs{std::move(output)};
    explainOutputs(outputs);
    return outputs.front().explanations;
}

inline std::vector<std::string> summariesOf(OutputComparison output) {
    std::vector<std::string> summaries;
    for (const Explanation& explanation : explained(std::move(output))) {
        summaries.push_back(explanation.summary);
    }
    return summaries;
}

template <typename T>
std::vector<std::string> summariesOf(const std::vector<T>& actual, const std::vector<T>& expected,
                                     const std::vector<std::size_t>& shape = {height, width}) {
    return summariesOf(compared(actual, expected, shape));
}

}  // namespace clcheck::test
