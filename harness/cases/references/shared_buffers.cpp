#include "cases/references/shared_buffers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <set>

#include "cases/read/match_arguments.hpp"
#include "core/support/text.hpp"

namespace clcheck {
namespace {

/// Leaves out the padding of rows and of elements.
std::size_t numbersIn(const RecordedBuffer& buffer) {
    const std::size_t elements = buffer.byteCount / buffer.element.size;
    return (buffer.rowLength == 0 ? elements : elements / pitchOf(buffer) * buffer.rowLength) *
           buffer.element.slots.size();
}

struct NumberPlace {
    std::size_t offset = 0;
    Scalar scalar = Scalar::UChar;
};

NumberPlace placeOfNumber(const RecordedBuffer& buffer, std::size_t index) {
    const auto& slots = buffer.element.slots;
    std::size_t element = index / slots.size();
    if (buffer.rowLength != 0) {
        element = element / buffer.rowLength * pitchOf(buffer) + element % buffer.rowLength;
    }
    const NumberSlot& slot = slots[index % slots.size()];
    return {element * buffer.element.size + slot.offset, slot.scalar};
}

bool isLaidOutAlike(const RecordedBuffer& first, const RecordedBuffer& second) {
    const auto isAlike = [](const NumberSlot& one, const NumberSlot& other) {
        return one.offset == other.offset && one.scalar == other.scalar;
    };
    return first.byteCount == second.byteCount && first.rowLength == second.rowLength &&
           first.element.size == second.element.size &&
           std::ranges::equal(first.element.slots, second.element.slots, isAlike);
}

/// `bytes` are laid out as `from`, and `converted` as `to`, which has as many numbers. Its padding stays.
UnheldValues convertNumbers(const RecordedBuffer& from, const std::vector<std::byte>& bytes, const RecordedBuffer& to,
                            std::vector<std::byte>& converted) {
    UnheldValues unheld;
    if (isLaidOutAlike(from, to)) {
        converted = bytes;
        return unheld;
    }
    converted.resize(to.byteCount);
    for (std::size_t index = 0, count = numbersIn(from); index < count; ++index) {
        const NumberPlace source = placeOfNumber(from, index);
        const NumberPlace target = placeOfNumber(to, index);
        if (source.scalar == target.scalar) {
            std::memcpy(&converted[target.offset], &bytes[source.offset], sizeOf(source.scalar));
            continue;
        }
        Number number = loadNumber(source.scalar, &bytes[source.offset]);
        unheld.note(number, target.scalar, !isFloating(source.scalar));
        if (!canHold(target.scalar, number)) {
            const NumberRange range = rangeOf(target.scalar);
            number = std::isnan(number) ? 0 : std::clamp(std::round(number), range.low, range.high);
        }
        storeNumber(number, target.scalar, &converted[target.offset]);
    }
    return unheld;
}

[[noreturn]] void refuseSizes(const RecordedBuffer& subjects, const RecordedBuffer& references) {
    throw Error(fmt::format("the reference's buffer holds {}, and that of the variant which it is for holds {}",
                            counted(numbersIn(references), "number"), grouped(numbersIn(subjects))));
}

/// The reference keeps its own type, if each element has one.
void takeSizeOf(const RecordedBuffer& subjects, std::size_t index, Recording& reference) {
    RecordedBuffer& buffer = reference.buffers[index];
    const std::size_t oldSize = buffer.byteCount;
    if (buffer.element.type && subjects.element.type) {
        buffer.element = ElementLayout::of(ElementType{buffer.element.type->scalar, subjects.element.type->lanes});
    } else {
        buffer.element = subjects.element;
    }
    buffer.contents = {buffer.element.type.value_or(ElementType{}), subjects.contents.shape};
    buffer.byteCount = subjects.byteCount / subjects.element.size * buffer.element.size;
    buffer.rowLength = subjects.rowLength;
    buffer.written.clear();
    for (RecordedLaunch& launch : reference.launches) {
        for (Binding& binding : launch.bindings) {
            auto* part = std::get_if<BufferBinding>(&binding);
            if (part != nullptr && part->buffer == index) {
                if (part->size != oldSize) {
                    throw Error("the reference takes a part of it, so the variant must not change its size");
                }
                part->size = buffer.byteCount;
            }
        }
    }
}

/// The case's type is that of the kernel under test, and its reference may take floats of another width.
void takeFloatsOfKernel(const RecordedBuffer& subjects, std::size_t index, Recording& reference) {
    std::optional<ElementType>& type = reference.buffers[index].element.type;
    std::set<Scalar> taken;
    for (const RecordedLaunch& launch : reference.launches) {
        for (std::size_t parameter = 0; parameter < launch.bindings.size(); ++parameter) {
            const auto* part = std::get_if<BufferBinding>(&launch.bindings[parameter]);
            if (part != nullptr && part->buffer == index) {
                taken.insert(launch.signature.parameters[parameter].type.element.value_or(ElementType{}).scalar);
            }
        }
    }
    if (type && taken.size() == 1 && !taken.contains(type->scalar) && isFloating(type->scalar) &&
        isFloating(*taken.begin()) && !subjects.image) {
        type->scalar = *taken.begin();
        takeSizeOf(subjects, index, reference);
    }
}

void shareBuffer(const RecordedBuffer& subjects, bool mayBeResized, std::size_t index, Recording& reference) {
    RecordedBuffer& buffer = reference.buffers[index];
    if (numbersIn(buffer) != numbersIn(subjects)) {
        mayBeResized ? takeSizeOf(subjects, index, reference) : refuseSizes(subjects, buffer);
    }
    if (subjects.contents.bytes.empty()) {
        return;
    }
    const auto misfits = convertNumbers(subjects, subjects.contents.bytes, buffer, buffer.contents.bytes).beyond;
    if (misfits.count > 0) {
        throw Error(fmt::format("the reference cannot take the variant's input, which has {}: `{}` cannot hold that",
                                formatNumber(misfits.example), nameOf(misfits.type)));
    }
    if (isLaidOutAlike(subjects, buffer)) {
        buffer.written = subjects.written;
    }
}

std::vector<Number> numbersOfValue(const HostValue& value) {
    std::vector<Number> numbers;
    numbers.reserve(value.element.slots.size());
    for (const NumberSlot& slot : value.element.slots) {
        const Number number = loadNumber(slot.scalar, &value.contents.bytes[slot.offset]);
        // One literal gives a `float` and a `double` that differ.
        numbers.push_back(slot.scalar == Scalar::Double ? static_cast<float>(number) : number);
    }
    return numbers;
}

std::string valueInWords(const HostValue& value) {
    std::vector<std::string> words;
    std::ranges::transform(numbersOfValue(value), std::back_inserter(words),
                           [](Number number) { return fmt::format("{:.9g}", number); });
    return fmt::format("{}", fmt::join(words, ", "));
}

}  // namespace

void shareInputs(const Recording& subject, const Variant& referenceVariant, Recording& reference) {
    for (std::size_t index = 0; index < reference.buffers.size(); ++index) {
        RecordedBuffer& buffer = reference.buffers[index];
        buffer.expected.clear();
        const auto subjects = std::ranges::find(subject.buffers, buffer.name, &RecordedBuffer::name);
        if (subjects == subject.buffers.end() || buffer.role == Role::Scratch || subjects->role == Role::Scratch) {
            continue;
        }
        const ArgumentSpec& entry = *findArgument(referenceVariant.arguments, buffer.name);
        const bool hasOwnSize =
            (referenceVariant.use == VariantUse::OtherVariant && !entry.isShared) || !referenceVariant.copies.empty();
        entry.place.blame(buffer.name, [&] {
            if (!hasOwnSize && referenceVariant.use != VariantUse::OtherVariant) {
                takeFloatsOfKernel(*subjects, index, reference);
            }
            shareBuffer(*subjects, !hasOwnSize, index, reference);
        });
    }
}

std::vector<std::string> differencesInInputs(const Recording& subject, const Recording& reference) {
    std::vector<std::string> differences;
    for (const HostValue& value : reference.values) {
        const auto subjects = std::ranges::find(subject.values, value.name, &HostValue::name);
        if (subjects != subject.values.end() && valueInWords(*subjects) != valueInWords(value)) {
            differences.push_back(
                fmt::format("`{}` is {} there, and {} here", value.name, valueInWords(value), valueInWords(*subjects)));
        }
    }
    for (const RecordedBuffer& buffer : reference.buffers) {
        if (!buffer.startsUninitialized() &&
            std::ranges::count(subject.buffers, buffer.name, &RecordedBuffer::name) == 0) {
            differences.push_back(fmt::format("the input `{}` is only there", buffer.name));
        }
    }
    return differences;
}

std::vector<double> scalarsFor(const RecordedBuffer& output, const RecordedBuffer& given,
                               const std::vector<double>& scalars) {
    std::vector<double> placed(output.byteCount / sizeOf(output.contents.type.scalar));
    for (std::size_t index = 0, count = numbersIn(output); index < count; ++index) {
        const NumberPlace source = placeOfNumber(given, index);
        const NumberPlace target = placeOfNumber(output, index);
        placed[target.offset / sizeOf(target.scalar)] = scalars[source.offset / sizeOf(source.scalar)];
    }
    return placed;
}

void expectContents(RecordedBuffer& output, const RecordedBuffer& given, const std::vector<std::byte>& bytes) {
    if (numbersIn(output) != numbersIn(given)) {
        refuseSizes(output, given);
    }
    output.unheld = convertNumbers(given, bytes, output, output.expected);
}

}  // namespace clcheck
