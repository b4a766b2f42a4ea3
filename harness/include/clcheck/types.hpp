#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace clcheck {

/// OpenCL's `half`. It converts to and from float, rounding to nearest even, and has no arithmetic of its own.
struct Half {
    std::uint16_t bits = 0;

    Half() = default;
    // Compiler built-ins stand in for <cmath>, which takes longer to compile than most references.
    Half(double value) {
        const double size = __builtin_fabs(value);
        int magnitude = __builtin_isnan(value) != 0 ? 0x7e00 : 0x7c00;
        if (size < 65520) {
            const int exponent = size < 0x1p-14 ? -14 : __builtin_ilogb(size);
            const double steps = __builtin_nearbyint(__builtin_ldexp(size, 10 - exponent));
            magnitude = ((exponent + 14) << 10) + static_cast<int>(steps);
        }
        bits = static_cast<std::uint16_t>(magnitude | (__builtin_signbit(value) != 0 ? 0x8000 : 0));
    }

    static Half fromBits(std::uint16_t pattern) {
        Half half;
        half.bits = pattern;
        return half;
    }

    operator float() const {
        const int exponent = (bits >> 10) & 31;
        const int fraction = bits & 1023;
        float size = fraction == 0 ? __builtin_inff() : __builtin_nanf("");
        if (exponent < 31) {
            size = static_cast<float>(exponent == 0 ? 2 * fraction : 1024 + fraction) *
                   static_cast<float>(1 << exponent) * 0x1p-25F;
        }
        return (bits & 0x8000) != 0 ? -size : size;
    }
};

/// An OpenCL vector: `Vector<float, 4>` is `float4`. As on the device, a 3-vector takes the room of 4.
template <typename T, unsigned Lanes>
struct alignas(sizeof(T) * (Lanes == 3 ? 4 : Lanes)) Vector {
    static_assert(Lanes == 2 || Lanes == 3 || Lanes == 4 || Lanes == 8 || Lanes == 16,
                  "an OpenCL vector has 2, 3, 4, 8 or 16 lanes");

    T lanes[Lanes];

    T& operator[](std::size_t lane) { return lanes[lane]; }
    const T& operator[](std::size_t lane) const { return lanes[lane]; }
};

namespace detail {

/// A C++ type in OpenCL's terms.
struct TypeTag {
    const char* scalar;  ///< Such as "uchar". Null for a struct.
    unsigned lanes;
    std::size_t size;
};

template <typename T>
constexpr const char* scalarName() {
    if constexpr (std::is_same_v<T, Half>) {
        return "half";
    } else if constexpr (std::is_floating_point_v<T>) {
        static_assert(sizeof(T) <= 8, "OpenCL has no long double");
        return sizeof(T) == 4 ? "float" : "double";
    } else if constexpr (std::is_integral_v<T>) {
        // OpenCL's char is signed on every machine.
        constexpr bool isSigned = std::is_signed_v<T> || std::is_same_v<T, char>;
        constexpr const char* name = sizeof(T) == 1   ? "uchar"
                                     : sizeof(T) == 2 ? "ushort"
                                     : sizeof(T) == 4 ? "uint"
                                                      : "ulong";
        return isSigned ? name + 1 : name;
    } else {
        static_assert(std::is_class_v<T> && std::is_trivially_copyable_v<T>,
                      "an element is a number, a clcheck::Half, a clcheck::Vector or a plain struct");
        return nullptr;
    }
}

template <typename T>
inline constexpr TypeTag typeTag{scalarName<T>(), 1, sizeof(T)};

template <typename T, unsigned Lanes>
inline constexpr TypeTag typeTag<Vector<T, Lanes>>{scalarName<T>(), Lanes, sizeof(Vector<T, Lanes>)};

/// Where a call was written.
struct Site {
    const char* file;
    unsigned line;

    static constexpr Site here(const char* callerFile = __builtin_FILE(), unsigned callerLine = __builtin_LINE()) {
        return {callerFile, callerLine};
    }
};

}  // namespace detail
}  // namespace clcheck
