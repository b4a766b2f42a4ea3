#pragma once

#include <functional>
#include <span>

#include "core/data/element_layout.hpp"

namespace clcheck {

/// One of those in runtime/non_finite_layout.h, or 0 for a finite number.
unsigned classOfFloat(const std::byte* value, Scalar type);

/// The parameter as if it had the type of the numbers that the kernel stores through it.
Parameter withStoredType(Parameter parameter);

/// Where the floating-point numbers of an element lie. The bytes that its functions take may start and end inside an
/// element; `start` is their distance from the start of one.
class FloatSlots {
public:
    explicit FloatSlots(const ElementLayout& element);

    [[nodiscard]] bool empty() const { return slots_.empty(); }
    [[nodiscard]] std::size_t elementSize() const { return elementSize_; }
    bool operator==(const FloatSlots&) const = default;
    /// The classes of all numbers together. Finite ones cost no more than reading them.
    [[nodiscard]] unsigned classesIn(std::span<const std::byte> bytes, std::size_t start = 0) const;
    /// The visitor gets the number's position within `bytes`.
    void forEachNonFinite(std::span<const std::byte> bytes, std::size_t start,
                          const std::function<void(std::size_t, Scalar)>& visit) const;
    /// Puts in the stand-ins that a kernel would.
    void makeFinite(std::span<std::byte> bytes, std::size_t start = 0) const;

private:
    [[nodiscard]] bool mayHaveNonFinite(std::span<const std::byte> elements) const;

    std::vector<std::pair<std::size_t, Scalar>> slots_;
    std::size_t elementSize_;
    std::vector<Scalar> types_;
    bool isAligned_ = true;
};

}  // namespace clcheck
