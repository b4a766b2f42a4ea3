#include "engine/recording/float_slots.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "core/data/array_values.hpp"
#include "runtime/non_finite_layout.h"

namespace clcheck {
namespace {

/// Adding one to an exponent carries into the sign bit only if all of its bits are set.
bool hasFullExponent(std::span<const std::byte> bytes, Scalar type) {
    const std::uint64_t exponents = type == Scalar::Half    ? 0x7c007c007c007c00
                                    : type == Scalar::Float ? 0x7f8000007f800000
                                                            : 0x7ff0000000000000;
    const std::uint64_t ones = exponents & ~(exponents << 1);
    const std::uint64_t signs = exponents + ones;
    const std::size_t wholeWords = bytes.size() / sizeof signs;
    std::uint64_t word = 0;
    std::memcpy(&word, bytes.data() + wholeWords * sizeof word, bytes.size() % sizeof word);
    std::uint64_t carries = (word & exponents) + ones;
    const std::byte* data = bytes.data();
    for (std::size_t index = 0; index < wholeWords; ++index) {
        std::uint64_t next = 0;
        std::memcpy(&next, data + index * sizeof next, sizeof next);
        carries |= (next & exponents) + ones;
    }
    return (carries & signs) != 0;
}

/// Without branches, since an output with a mask is full of infinities each time.
template <typename Bits>
unsigned classesOfAll(std::span<const std::byte> numbers, Bits infinity) {
    constexpr Bits sign = Bits{1} << (8 * sizeof(Bits) - 1);
    Bits classes = 0;
    for (std::size_t position = 0; position + sizeof(Bits) <= numbers.size(); position += sizeof(Bits)) {
        Bits bits = 0;
        std::memcpy(&bits, numbers.data() + position, sizeof bits);
        classes |= (bits == infinity ? CLC_PLUS_INFINITY : 0) | (bits == (infinity | sign) ? CLC_MINUS_INFINITY : 0) |
                   ((bits & (sign - 1)) > infinity ? CLC_NAN : 0);
    }
    return static_cast<unsigned>(classes);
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
    return !isAligned_ || std::ranges::any_of(types_, [&](Scalar type) { return hasFullExponent(elements, type); });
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
        if (!hasFullExponent(bytes, types_[0])) {
            return 0;
        }
        return types_[0] == Scalar::Half    ? classesOfAll<std::uint16_t>(bytes, 0x7c00)
               : types_[0] == Scalar::Float ? classesOfAll<std::uint32_t>(bytes, 0x7f800000)
                                            : classesOfAll<std::uint64_t>(bytes, 0x7ff0000000000000);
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
