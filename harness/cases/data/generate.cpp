#include "cases/data/generate.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "cases/data/picture.hpp"
#include "core/support/error.hpp"

namespace clcheck {
namespace {

/// One slot of every element. Its numbers have the indices `first`, `first + step` and so on.
struct Column {
    std::byte* start;
    std::size_t stride;
    std::size_t count;
    std::size_t first;
    std::size_t step;

    template <typename ValueAt>
    void fill(const ValueAt& valueAt) const {
        const Column column = *this;  // Stores through a byte pointer could otherwise alias the members.
        for (std::size_t element = 0; element < column.count; ++element) {
            const auto value = valueAt(column.first + element * column.step);
            std::memcpy(column.start + element * column.stride, &value, sizeof value);
        }
    }
};

template <typename T>
T convertedTo(Number number, Scalar scalar) {
    T value{};
    storeNumber(number, scalar, reinterpret_cast<std::byte*>(&value));
    return value;
}

/// Runs of one value come between single ones, because sums and neighbourhoods overflow only on runs.
template <typename T>
void fillWithEdges(const Column& column, NumberRange range, Scalar scalar, std::uint64_t key) {
    constexpr std::size_t runLength = 16;
    std::vector<T> edges;
    for (const Number edge : edgeValues(range, scalar)) {
        edges.push_back(convertedTo<T>(edge, scalar));
    }
    const std::size_t ends = std::min<std::size_t>(edges.size(), 2);
    column.fill([&](std::size_t index) {
        const std::uint64_t run = randomBits(~key, index / runLength);
        if (run % 3 == 0) {
            return edges[run / 3 % ends];
        }
        return edges[scaledTo(randomBits(key, index), edges.size() - 1)];
    });
}

template <typename T>
void fillIntegers(const Column& column, const Pattern& pattern, NumberRange range, std::uint64_t key) {
    // NOLINTNEXTLINE(bugprone-signed-char-misuse): a char is a number here.
    const auto low = static_cast<std::uint64_t>(static_cast<T>(range.low));
    const auto span = static_cast<std::uint64_t>(range.high - range.low);
    if (pattern.fill == Fill::Random) {
        column.fill([=](std::size_t index) { return static_cast<T>(low + scaledTo(randomBits(key, index), span)); });
    } else if (pattern.range) {
        column.fill(
            [=](std::size_t index) { return static_cast<T>(low + (index > span ? index % (span + 1) : index)); });
    } else {
        column.fill([](std::size_t index) { return static_cast<T>(index); });
    }
}

template <typename T>
void fillFloats(const Column& column, const Pattern& pattern, NumberRange range, std::uint64_t key) {
    const auto low = static_cast<double>(range.low);
    const auto high = static_cast<double>(range.high);
    if (pattern.fill == Fill::Random) {
        column.fill([=](std::size_t index) {
            const double share = static_cast<double>(static_cast<std::int64_t>(randomBits(key, index) >> 11)) * 0x1p-53;
            return static_cast<T>(std::clamp(low * (1 - share) + high * share, low, high));
        });
    } else if (pattern.range) {
        const double period = std::floor(high - low) + 1;
        column.fill(
            [=](std::size_t index) { return static_cast<T>(low + std::fmod(static_cast<double>(index), period)); });
    } else {
        column.fill([](std::size_t index) { return static_cast<T>(static_cast<double>(index)); });
    }
}

template <typename T>
void fillWithPicture(const Column& column, const TestPicture& picture, NumberRange range) {
    column.fill([&](std::size_t index) {
        const Number share = static_cast<Number>(picture.levelAt(index)) / TestPicture::white;
        const Number value = std::clamp(range.low * (1 - share) + range.high * share, range.low, range.high);
        if constexpr (std::is_integral_v<T>) {
            return static_cast<T>(std::round(value));
        } else {
            return static_cast<T>(static_cast<double>(value));
        }
    });
}

void fillColumn(const Column& column, const Shape& shape, const Pattern& pattern, Scalar scalar, std::uint64_t key) {
    const NumberRange range = rangeOfPattern(pattern, scalar);
    withHostType(scalar, [&]<typename T>(T) {
        convertedTo<T>(range.low, scalar);
        convertedTo<T>(range.high, scalar);
        if (pattern.fill == Fill::Constant) {
            column.fill([value = convertedTo<T>(pattern.constant, scalar)](std::size_t) { return value; });
        } else if (pattern.fill == Fill::Edges) {
            fillWithEdges<T>(column, range, scalar, key);
        } else if (pattern.fill == Fill::Picture) {
            fillWithPicture<T>(column, TestPicture(shape, column.step, key), range);
        } else if constexpr (std::is_integral_v<T>) {
            fillIntegers<T>(column, pattern, range, key);
        } else {
            fillFloats<T>(column, pattern, range, key);
        }
    });
}

/// The columns are those of one field.
void fillWithPositions(const std::vector<Column>& columns, const Pattern& pattern, const BufferExtent& target,
                       Scalar scalar, std::uint64_t key) {
    const auto positions = generatePositions(pattern, target, scalar, columns.size() * columns.front().count, key);
    withHostType(scalar, [&]<typename T>(T) {
        if constexpr (std::is_integral_v<T>) {
            for (const Column& column : columns) {
                column.fill([&](std::size_t index) { return static_cast<T>(positions[index]); });
            }
        }
    });
}

void sortField(const std::vector<Column>& columns, Scalar scalar) {
    withHostType(scalar, [&]<typename T>(T) {
        std::vector<T> values(columns.size() * columns.front().count);
        for (std::size_t index = 0; index < values.size(); ++index) {
            const Column& column = columns[index % columns.size()];
            std::memcpy(static_cast<void*>(&values[index]), column.start + index / columns.size() * column.stride,
                        sizeof(T));
        }
        // Stable, because 0 and -0 are equal and must come in the same order with every library.
        std::stable_sort(values.begin(), values.end(), [](T left, T right) { return left < right; });
        for (const Column& column : columns) {
            column.fill([&](std::size_t index) { return values[index]; });
        }
    });
}

}  // namespace

std::vector<Number> edgeValues(NumberRange range, Scalar scalar) {
    std::vector<Number> candidates{range.high, range.low, 0, 1, -1};
    if (isFloating(scalar)) {
        const Number tiny = scalar == Scalar::Half ? 0x1p-14L : 0x1p-126L;
        candidates.insert(candidates.end(), {-0.0L, 0.5, -0.5, tiny, -tiny, (range.low + range.high) / 2});
    } else {
        candidates.insert(candidates.end(), {range.high - 1, range.low + 1});
        for (const Number limit : {0x1p7L, 0x1p8L, 0x1p15L, 0x1p16L, 0x1p31L, 0x1p32L, 0x1p63L}) {
            candidates.insert(candidates.end(), {limit - 1, limit, -limit});
        }
    }
    std::vector<Number> edges;
    for (const Number candidate : candidates) {
        const auto isSame = [&](Number edge) {
            return edge == candidate && std::signbit(edge) == std::signbit(candidate);
        };
        if (candidate >= range.low && candidate <= range.high && std::none_of(edges.begin(), edges.end(), isSame)) {
            edges.push_back(candidate);
        }
    }
    return edges;
}

Pattern patternForField(const Generated& recipe, const NumberSlot& slot) {
    if (const auto own = recipe.fields.find(slot.field); own != recipe.fields.end()) {
        return own->second;
    }
    Pattern pattern = recipe.pattern;
    if (pattern.range && !slot.field.empty() && !isFloating(slot.scalar)) {
        const auto [least, most] = rangeOf(slot.scalar);
        const Number low = std::clamp(std::ceil(pattern.range->low), least, most);
        pattern.range = {low, std::clamp(std::floor(pattern.range->high), low, most)};
    }
    return pattern;
}

NumberRange rangeOfPattern(const Pattern& pattern, Scalar scalar) {
    return pattern.range.value_or(isFloating(scalar) ? NumberRange{-1, 1} : rangeOf(scalar));
}

std::uint64_t streamKey(std::uint64_t seed, std::string_view name) {
    std::uint64_t key = randomBits(seed, 0);
    for (const char letter : name) {
        key = randomBits(key, static_cast<unsigned char>(letter));
    }
    return key;
}

std::vector<std::byte> generateElements(const Generated& recipe, const ElementLayout& layout, const Shape& shape,
                                        std::uint64_t key, const ExtentLookup& extentOf) {
    for (const auto& field : recipe.fields) {
        layout.requireField(field.first);
    }
    const std::size_t count = volumeOf(shape);
    std::vector<std::byte> bytes(count * layout.size);
    // The slots of one field are neighbours, and are numbered as the lanes of a buffer of their own.
    for (auto first = layout.slots.begin(); first != layout.slots.end();) {
        const auto last =
            std::find_if(first, layout.slots.end(), [&](const NumberSlot& s) { return s.field != first->field; });
        const Pattern pattern = patternForField(recipe, *first);
        const std::uint64_t fieldKey = streamKey(key, first->field);
        std::vector<Column> columns;
        for (auto slot = first; slot != last; ++slot) {
            columns.push_back({bytes.data() + slot->offset, layout.size, count, columns.size(),
                               static_cast<std::size_t>(last - first)});
        }
        if (pattern.positions != Positions::None) {
            fillWithPositions(columns, pattern, extentOf(pattern.target), first->scalar, fieldKey);
        } else {
            for (const Column& column : columns) {
                fillColumn(column, shape, pattern, first->scalar, fieldKey);
            }
        }
        if (pattern.isSorted) {
            sortField(columns, first->scalar);
        }
        first = last;
    }
    return bytes;
}

}  // namespace clcheck
