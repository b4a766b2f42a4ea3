#include "engine/recording/float_slots.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "core/data/array_values.hpp"
#include "runtime/non_finite_layout.h"

namespace clcheck {
namespace {

/// Joins what `look` gives for each number. A compiler vectorises the loop over a chunk, whose length it knows.
template <typename Bits>
Bits joinedOver(std::span<const std::byte> numbers, const auto& look) {
    constexpr std::size_t chunkBytes = 512;
    const std::byte* data = numbers.data();
    Bits joined = 0;
    const auto add = [&](std::size_t position) {
        Bits bits = 0;
        std::memcpy(&bits, data + position, sizeof bits);
        joined |= static_cast<Bits>(look(bits));
    };
    std::size_t start = 0;
    for (; start + chunkBytes <= numbers.size(); start += chunkBytes) {
        for (std::size_t index = 0; index < chunkBytes / sizeof(Bits); ++index) {
            add(start + index * sizeof(Bits));
        }
    }
    for (; start + sizeof(Bits) <= numbers.size(); start += sizeof(Bits)) {
        add(start);
    }
    return joined;
}

/// All tests are sums that carry into the sign bit, since an output with a mask is full of infinities each time.
template <typename Bits>
unsigned classesOfBits(std::span<const std::byte> numbers, Bits infinity) {
    constexpr Bits sign = Bits{1} << (8 * sizeof(Bits) - 1);
    constexpr Bits magnitude = sign - 1;
    const auto isNonFinite = [=](Bits bits) -> Bits { return (bits & magnitude) + (sign - infinity); };
    if ((joinedOver<Bits>(numbers, isNonFinite) & sign) == 0) {
        return 0;
    }
    const Bits found = joinedOver<Bits>(numbers, [=](Bits bits) -> Bits {
        const Bits isNan = (isNonFinite(bits) - 1) & isNonFinite(bits) & sign;
        const Bits isInfinite = isNonFinite(bits) & ~isNan & sign;
        return isNan | (isInfinite & bits) >> 1 | (isInfinite & ~bits) >> 2;
    });
    return (found & sign ? CLC_NAN : 0) | (found & sign >> 1 ? CLC_MINUS_INFINITY : 0) |
           (found & sign >> 2 ? CLC_PLUS_INFINITY : 0);
}

/// Takes all of the bytes for numbers of one type.
unsigned classesOfNumbers(std::span<const std::byte> numbers, Scalar type) {
    switch (type) {
        case Scalar::Half:
            return classesOfBits<std::uint16_t>(numbers, 0x7c00);
        case Scalar::Float:
            return classesOfBits<std::uint32_t>(numbers, 0x7f800000);
        default:
            return classesOfBits<std::uint64_t>(numbers, 0x7ff0000000000000);
    }
}

void storeStandIn(std::byte* place, Scalar type) {
    const unsigned made = classOfFloat(place, type);
    const float large = type == Scalar::Half ? CLC_HALF_INFINITY_STAND_IN : CLC_INFINITY_STAND_IN;
    const float value = made == CLC_NAN ? CLC_NAN_STAND_IN : (made == CLC_MINUS_INFINITY ? -large : large);
    const auto store = [&](auto typed) { std::memcpy(place, &typed, sizeof typed); };
    type == Scalar::Half ? store(Half(value).bits) : (type == Scalar::Float ? store(value) : store(double{value}));
}

}  // namespace

unsigned classOfFloat(const std::byte* value, Scalar type) {
    const double number = ArrayValues(value, type).number(0);
    if (std::isinf(number)) {
        return number < 0 ? CLC_MINUS_INFINITY : CLC_PLUS_INFINITY;
    }
    return std::isnan(number) ? CLC_NAN : 0;
}

Parameter withStoredType(Parameter parameter) {
    if (parameter.storedFloat) {
        const ElementType stored{*parameter.storedFloat};
        parameter.type = {.spelling = stored.name(), .element = stored, .size = stored.size()};
    }
    return parameter;
}

FloatSlots::FloatSlots(const ElementLayout& element) : elementSize_(element.size) {
    for (const NumberSlot& slot : element.slots) {
        const auto field = std::ranges::find(element.fields, slot.field, &Field::name);
        if (!isFloating(slot.scalar) || (field != element.fields.end() && field->isOverlaid)) {
            continue;
        }
        slots_.emplace_back(slot.offset, slot.scalar);
        isAligned_ = isAligned_ && (slot.offset | element.size) % sizeOf(slot.scalar) == 0;
        if (std::ranges::count(types_, slot.scalar) == 0) {
            types_.push_back(slot.scalar);
        }
    }
}

bool FloatSlots::mayHaveNonFinite(std::span<const std::byte> elements) const {
    return !isAligned_ ||
           std::ranges::any_of(types_, [&](Scalar type) { return classesOfNumbers(elements, type) != 0; });
}

void FloatSlots::forEachNonFinite(std::span<const std::byte> bytes, std::size_t start,
                                  const std::function<void(std::size_t, Scalar)>& visit) const {
    constexpr std::size_t usualBlockBytes = 4096;
    if (empty()) {
        return;
    }
    // Positions here count from the start of the first element.
    const std::size_t first = start % elementSize_;
    const std::size_t end = first + bytes.size();
    const std::size_t blockBytes = std::max<std::size_t>(usualBlockBytes / elementSize_, 1) * elementSize_;
    for (std::size_t block = 0; block < end; block += blockBytes) {
        const std::size_t blockEnd = std::min(block + blockBytes, end);
        if (block >= first && !mayHaveNonFinite(bytes.subspan(block - first, blockEnd - block))) {
            continue;
        }
        for (std::size_t element = block; element < blockEnd; element += elementSize_) {
            for (const auto& [offset, type] : slots_) {
                const std::size_t position = element + offset;
                if (position >= first && position + sizeOf(type) <= end &&
                    classOfFloat(&bytes[position - first], type) != 0) {
                    visit(position - first, type);
                }
            }
        }
    }
}

unsigned FloatSlots::classesIn(std::span<const std::byte> bytes, std::size_t start) const {
    if (types_.size() == 1 && slots_.size() * sizeOf(types_[0]) == elementSize_ && start % sizeOf(types_[0]) == 0) {
        return classesOfNumbers(bytes, types_[0]);
    }
    unsigned classes = 0;
    forEachNonFinite(bytes, start,
                     [&](std::size_t position, Scalar type) { classes |= classOfFloat(&bytes[position], type); });
    return classes;
}

void FloatSlots::makeFinite(std::span<std::byte> bytes, std::size_t start) const {
    forEachNonFinite(bytes, start, [&](std::size_t position, Scalar type) { storeStandIn(&bytes[position], type); });
}

}  // namespace clcheck
