#include "intercept/lineage/expected_values.hpp"

#include <fmt/format.h>

#include <numeric>

#include "core/data/array_values.hpp"
#include "core/support/error.hpp"
#include "core/support/text.hpp"
#include "diagnose/compare/comparison.hpp"
#include "diagnose/compare/scalar_types.hpp"
#include "engine/recording/parameter_types.hpp"

namespace clcheck::layer {
namespace {

ElementType typeNamed(const char* name) {
    if (const auto type = parseElementType(name)) {
        return *type;
    }
    throw Error(fmt::format("'{}' is no type of OpenCL C, such as \"float\" or \"uchar4\"", name));
}

/// The host's `cl_half` is a `ushort`.
Scalar hostScalarFor(Scalar named, Scalar ofKernel) {
    return named == Scalar::UShort && ofKernel == Scalar::Half ? ofKernel : named;
}

std::optional<double> limitOf(const clcheck_expectation& expectation, unsigned flag, double value) {
    if ((expectation.flags & flag) != 0 && !(value >= 0)) {
        throw Error(fmt::format("a tolerance is {}", value));
    }
    return (expectation.flags & flag) != 0 ? std::optional(value) : std::nullopt;
}

/// A shape may count the scalars of vectors, or the vectors.
void giveShape(RecordedBuffer& data, std::vector<std::size_t> shape, bool hasOwnType) {
    const std::size_t count = std::accumulate(shape.begin(), shape.end(), std::size_t{1}, saturatingProduct);
    const ElementType scalar{data.contents.type.scalar};
    if (!hasOwnType && data.element.type && count == data.byteCount / scalar.size()) {
        data.element = ElementLayout::of(data.contents.type = scalar);
    }
    if (count != data.byteCount / data.element.size) {
        throw Error(fmt::format("the shape [{}] has {} elements, and the data has {} of `{}`", fmt::join(shape, ", "),
                                grouped(count), grouped(data.byteCount / data.element.size), data.element.name));
    }
    if (!data.element.type) {
        shape.push_back(data.element.size);
    }
    data.contents.shape = std::move(shape);
}

/// Integers saturate.
template <typename To>
To nearestValue(const ArrayValues& values, std::size_t index, Scalar from) {
    const double number = values.number(index);
    if constexpr (std::is_integral_v<To>) {
        using Limits = std::numeric_limits<To>;
        if (!(number > static_cast<double>(Limits::min())) || number >= static_cast<double>(Limits::max())) {
            return number > 0 ? Limits::max() : Limits::min();
        }
        return isFloating(from) ? static_cast<To>(std::round(number)) : static_cast<To>(values.bits(index));
    } else if constexpr (std::is_same_v<To, double>) {
        return number;
    } else {
        return To(static_cast<float>(number));
    }
}

std::vector<std::byte> convertedValues(const void* values, std::size_t count, Scalar from, Scalar to) {
    std::vector<std::byte> bytes(count * sizeOf(to));
    if (from == to) {
        std::memcpy(bytes.data(), values, bytes.size());
        return bytes;
    }
    withTypeOf(to, [&](auto zero) {
        for (std::size_t index = 0; index < count; ++index) {
            const auto value = nearestValue<decltype(zero)>({values, from}, index, from);
            std::memcpy(&bytes[index * sizeof value], &value, sizeof value);
        }
    });
    return bytes;
}

Scalar expectedScalarOf(const clcheck_expectation& expectation, const RecordedBuffer& data) {
    if (expectation.expected_type != nullptr && !data.element.type) {
        throw Error(
            fmt::format("`{}` is a struct, so what is expected cannot have a type of its own", data.element.name));
    }
    return expectation.expected_type == nullptr
               ? data.contents.type.scalar
               : hostScalarFor(typeNamed(expectation.expected_type).scalar, data.contents.type.scalar);
}

std::size_t countInfinities(const Array& array) {
    std::size_t count = 0;
    for (std::size_t index = 0; index < array.bytes.size() / sizeOf(array.type.scalar); ++index) {
        count += std::isinf(ArrayValues(array).number(index)) ? 1 : 0;
    }
    return count;
}

Compared compareArrays(const RecordedBuffer& data, Array actual, Array expected) {
    Compared compared{{.name = data.name, .actual = std::move(actual), .expected = std::move(expected)}};
    compared.mismatch = compareOutput(compared.output, data.tolerance, layoutOf(data));
    return compared;
}

}  // namespace

RecordedBuffer describeExpected(const clcheck_expectation& expectation, const Parameter* parameter) {
    Parameter typed = parameter != nullptr ? *parameter : Parameter{.name = "data"};
    if (expectation.type != nullptr) {
        ElementType type = typeNamed(expectation.type);
        type.scalar = hostScalarFor(type.scalar, typed.type.element.value_or(type).scalar);
        typed.type = {.spelling = type.name(), .element = type, .size = type.size()};
    }
    if (typed.type.size != 0 && expectation.bytes % typed.type.size != 0) {
        const auto scalar = ElementType{typed.type.element.value_or(ElementType{}).scalar};
        if (expectation.type != nullptr || !typed.type.element || expectation.bytes % scalar.size() != 0) {
            throw Error(fmt::format("{} are no whole number of `{}`, which has {}", counted(expectation.bytes, "byte"),
                                    typed.type.spelling, typed.type.size));
        }
        typed.type = {.spelling = scalar.name(), .element = scalar, .size = scalar.size()};
    }
    RecordedBuffer data = bufferLike(typed, expectation.bytes);
    if (expectation.dimensions != 0) {
        giveShape(data, {expectation.shape, expectation.shape + expectation.dimensions}, expectation.type != nullptr);
    }
    data.tolerance = {
        limitOf(expectation, CLCHECK_HAS_ABS, expectation.abs), limitOf(expectation, CLCHECK_HAS_REL, expectation.rel),
        (expectation.flags & CLCHECK_HAS_ULP) != 0 ? std::optional<std::uint64_t>(expectation.ulp) : std::nullopt,
        (expectation.flags & CLCHECK_ADDS_LIMITS) != 0};
    return data;
}

std::size_t expectedBytesOf(const clcheck_expectation& expectation, const RecordedBuffer& data) {
    return saturatingProduct(data.byteCount / sizeOf(data.contents.type.scalar),
                             sizeOf(expectedScalarOf(expectation, data)));
}

bool mayDifferAsIntegers(const OutputComparison& output) {
    const Scalar scalar = output.actual.type.scalar;
    if (!isFloating(scalar) || scalar == Scalar::Half) {
        return false;
    }
    const unsigned fractionBits = scalar == Scalar::Float ? 23 : 52;
    const std::uint64_t quietBit = std::uint64_t{1} << (fractionBits - 1);
    const std::uint64_t signBit = std::uint64_t{1} << (8 * sizeOf(scalar) - 1);
    // By the bits, since the program may have denormals flushed to zero.
    const auto isUnusual = [&](std::uint64_t bits) {
        const std::uint64_t fraction = bits % (2 * quietBit);
        const bool isDenormal = bits >> fractionBits == 0 && fraction != 0;
        const bool isNegativeNan = (bits | (2 * quietBit - 1)) == signBit + (signBit - 1) && fraction != 0;
        return isDenormal || (isNegativeNan && fraction != quietBit);
    };
    const ArrayValues actual(output.actual);
    const ArrayValues expected(output.expected);
    for (std::size_t index = 0; index < output.actual.bytes.size() / sizeOf(scalar); ++index) {
        if (actual.bits(index) != expected.bits(index) && isUnusual(actual.bits(index))) {
            return true;
        }
    }
    return false;
}

Compared compareWithExpected(const clcheck_expectation& expectation, RecordedBuffer& data) {
    const Scalar own = data.contents.type.scalar;
    const Scalar given = expectedScalarOf(expectation, data);
    const std::size_t count = data.byteCount / sizeOf(own);
    data.expected = convertedValues(expectation.expected, count, given, own);
    Compared compared = compareArrays(data, data.arrayOf(convertedValues(expectation.actual, count, own, own)),
                                      data.arrayOf(data.expected));
    if (given == own) {
        return compared;
    }
    const auto asDoubles = [&](const void* values, Scalar from) {
        return Array{{Scalar::Double, data.contents.type.lanes},
                     data.contents.shape,
                     convertedValues(values, count, from, Scalar::Double)};
    };
    Array exact = asDoubles(expectation.expected, given);
    const Array held = asDoubles(data.expected.data(), own);
    const bool isRounded = exact.bytes != held.bytes;
    const bool isRoundingEnough =
        isFloating(own) && (compared.mismatch || data.tolerance.ulp) && countInfinities(exact) == countInfinities(held);
    if (!isRounded || isRoundingEnough) {
        return compared;
    }
    RecordedBuffer wide = data;
    // The default for doubles would be far too tight for floats, and for integers too loose.
    wide.tolerance = compared.output.limits;
    wide.tolerance.absolute = wide.tolerance.absolute.value_or(0);
    return compareArrays(wide, asDoubles(expectation.actual, own), std::move(exact));
}

}  // namespace clcheck::layer
