#include "tools/explore/input_buffers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "cases/data/generate.hpp"
#include "cases/read/make_recording.hpp"
#include "cases/read/match_arguments.hpp"

namespace clcheck {
namespace {

bool holdsBytes(const ElementLayout& element) {
    return element.type && sizeOf(element.type->scalar) == 1;
}

/// With the fewest digits that give the same number of that type.
Number roundedTo(Scalar type, Number number) {
    if (!isFloating(type)) {
        return std::round(number) + 0;  // The sum turns -0 into 0.
    }
    std::array<std::byte, sizeof(double)> bytes{};
    storeNumber(number, type, bytes.data());
    const Number stored = loadNumber(type, bytes.data());
    return type == Scalar::Double ? stored
                                  : std::strtod(fmt::format("{}", static_cast<float>(stored)).c_str(), nullptr);
}

/// Whether a launch or a copy reads it as what its type says.
bool isReadAsItsType(const Recording& recording, std::size_t buffer) {
    bool isRead = std::ranges::any_of(recording.transfers, [&](const Transfer& transfer) {
        return transfer.direction == Transfer::Direction::Copy && transfer.source.buffer == buffer;
    });
    for (const RecordedLaunch& launch : recording.launches) {
        for (std::size_t index = 0; index < launch.bindings.size(); ++index) {
            const auto* part = std::get_if<BufferBinding>(&launch.bindings[index]);
            if (part == nullptr || part->buffer != buffer) {
                continue;
            }
            const Parameter& parameter = launch.signature.parameters[index];
            if (parameter.kind == ParameterKind::Buffer && holdsBytes(recording.buffers[buffer].element) &&
                !holdsBytes(ElementLayout::of(parameter.type))) {
                return false;
            }
            isRead = isRead || parameter.isRead;
        }
    }
    return isRead;
}

/// What the entry states of legal contents. A constant without a range says no more than a list of it would.
std::optional<Generated> recipeOf(const Variant& variant, const std::string& name) {
    const auto& contents = std::get<BufferSpec>(findArgument(variant.arguments, name)->form).contents;
    if (!contents) {
        return Generated{};
    }
    const auto* recipe = std::get_if<Generated>(&contents->source);
    const bool isStated = recipe != nullptr &&
                          (recipe->pattern.fill != Fill::Constant || recipe->pattern.range || !recipe->fields.empty());
    return isStated ? std::optional(*recipe) : std::nullopt;
}

}  // namespace

bool looksLikeMagic(Number number) {
    const auto bits = static_cast<std::uint64_t>(std::min<Number>(std::abs(number), UINT64_MAX));
    return number == std::floor(number) && bits > UINT8_MAX && (bits & (bits + 1)) != 0 && (bits & (bits - 1)) != 0;
}

InputBuffer::InputBuffer(RecordedBuffer buffer, const Generated* recipe, ContentsPatch pinned,
                         const Recording& recording)
    : buffer_(std::move(buffer)), isStated_(recipe != nullptr), pinned_(std::move(pinned)) {
    const std::vector<NumberSlot>& slots = element().slots;
    for (std::size_t index = 0; index < slots.size(); ++index) {
        const NumberSlot& slot = slots[index];
        if (index > 0 && slots[index - 1].field == slot.field) {
            rules_.push_back(rules_.back());
            continue;
        }
        SlotRule rule = isStated_ ? statedBy(patternForField(*recipe, slot), slot, recording) : shownBy(slot.field);
        // Such as the zeros that a sum starts from.
        const bool isStart =
            !isStated_ && !buffer_.writers.empty() && rule.range && rule.range->low == rule.range->high;
        const bool hasNoNeighbours = rule.isSorted && (!element().type || buffer_.rowLength != 0);
        if (isStart || hasNoNeighbours || std::ranges::count(element().fields, true, &Field::isOverlaid) != 0) {
            rule = {};
        }
        rules_.push_back(rule);
    }
}

InputBuffer::SlotRule InputBuffer::shownBy(const std::string& field) const {
    const std::vector<NumberSlot>& slots = element().slots;
    NumberRange range{HUGE_VALL, -HUGE_VALL};
    bool isAscending = true;
    for (std::size_t index = 0, end = count(); index < end; ++index) {
        const Number number = slots[index % slots.size()].field == field && !isPadding(index) ? at(index) : NAN;
        if (std::isfinite(number)) {
            isAscending = isAscending && number >= range.high;
            range = {std::min(range.low, number), std::max(range.high, number)};
        }
    }
    const bool isSorted = isAscending && range.low < range.high && count() > 2;
    return {range.low <= range.high ? std::optional(range) : std::nullopt, isSorted, isSorted};
}

InputBuffer::SlotRule InputBuffer::statedBy(const Pattern& pattern, const NumberSlot& slot,
                                            const Recording& recording) const {
    if (pattern.positions != Positions::None) {
        // Between the indices of two pitched rows lie those of the padding.
        const auto target = std::ranges::find(recording.buffers, pattern.target, &RecordedBuffer::name);
        const bool hasGaps = target == recording.buffers.end() || target->rowLength != 0;
        const bool areOffsets = pattern.positions == Positions::Offsets;
        return {hasGaps ? std::nullopt : shownBy(slot.field).range, areOffsets || pattern.isSorted, areOffsets};
    }
    if (pattern.fill == Fill::Iota || (pattern.fill == Fill::Constant && !pattern.range)) {
        return {};
    }
    return {rangeOfPattern(pattern, slot.scalar), pattern.isSorted};
}

bool InputBuffer::isPadding(std::size_t index) const {
    return buffer_.rowLength != 0 && index / element().slots.size() % pitchOf(buffer_) >= buffer_.rowLength;
}

bool InputBuffer::canChange() const {
    return std::ranges::any_of(rules_, [](const SlotRule& rule) { return rule.range.has_value(); });
}

bool InputBuffer::keepsOrderOfSample() const {
    return !isStated_ && !holdsBytes(element()) && std::ranges::any_of(rules_, &SlotRule::isSorted);
}

Number InputBuffer::at(std::size_t index, const ContentsPatch& patch) const {
    const auto changed = patch.find(index);
    if (changed == patch.end()) {
        return loadNumber(typeAt(index), &buffer_.contents.bytes[offsetOfNumber(index, element())]);
    }
    std::array<std::byte, sizeof(double)> bytes{};
    storeNumber(changed->second, typeAt(index), bytes.data());
    return loadNumber(typeAt(index), bytes.data());
}

std::vector<std::byte> InputBuffer::bytesWith(const ContentsPatch& patch, std::size_t most) const {
    const std::size_t elements = std::min(buffer_.byteCount, most) / element().size;
    const auto part = std::span(buffer_.contents.bytes).first(elements * element().size);
    std::vector<std::byte> bytes(part.begin(), part.end());
    applyPatch({patch.begin(), patch.lower_bound(elements * element().slots.size())}, element(), bytes);
    return bytes;
}

bool InputBuffer::isEncoded(const ContentsPatch& patch, const std::vector<Comparison>& comparisons) const {
    if (holdsBytes(element())) {
        return true;
    }
    std::set<Number> found;
    for (const Comparison& comparison : comparisons) {
        for (const auto& [left, right] : comparison.operands) {
            if (comparison.isAgainstConstant && comparison.isEquality && left == right && looksLikeMagic(left)) {
                found.insert(left);
            }
        }
    }
    for (std::size_t index = 0; !found.empty() && index < count(); ++index) {
        if (!isFloating(typeAt(index)) && found.contains(at(index, patch))) {
            return true;
        }
    }
    return false;
}

std::optional<NumberRange> InputBuffer::legalAt(std::size_t index, const ContentsPatch& patch, Reach reach) const {
    const SlotRule& rule = rules_[index % rules_.size()];
    if (index >= count() || !rule.range || isPadding(index) || pinned_.contains(index)) {
        return std::nullopt;
    }
    NumberRange range = isStated_ || reach == Reach::Shown ? *rule.range : rangeOf(typeAt(index));
    if (!rule.isSorted || (!isStated_ && reach == Reach::Free)) {
        return range;
    }
    if (rule.keepsEnds && (index == 0 || index + 1 == count())) {
        return std::nullopt;
    }
    range.low = index == 0 ? range.low : std::max(range.low, at(index - 1, patch));
    range.high = index + 1 == count() ? range.high : std::min(range.high, at(index + 1, patch));
    return range.low <= range.high ? std::optional(range) : std::nullopt;
}

bool InputBuffer::put(std::size_t index, Number number, ContentsPatch& patch, Reach reach) const {
    const auto range = legalAt(index, patch, reach);
    if (!range || !(number >= range->low && number <= range->high)) {
        return false;
    }
    const ContentsPatch one{{index, roundedTo(typeAt(index), number)}};
    const Number stored = at(index, one);
    if (stored < range->low || stored > range->high) {
        return false;
    }
    if (stored == at(index)) {
        patch.erase(index);
    } else {
        patch[index] = one.at(index);
    }
    return true;
}

bool InputBuffer::allows(const ContentsPatch& patch, Reach reach) const {
    return std::ranges::all_of(patch, [&](const auto& change) {
        const auto range = legalAt(change.first, patch, reach);
        return range && canHold(typeAt(change.first), change.second) && at(change.first, patch) >= range->low &&
               at(change.first, patch) <= range->high;
    });
}

InputBuffers::InputBuffers(const SearchSpace& space, const Overrides& input,
                           const std::vector<KernelSignature>* signatures) {
    try {
        if (signatures != nullptr) {
            gather(space, input, *signatures);
        }
    } catch (const Error&) {
        buffers_.clear();
    }
}

void InputBuffers::gather(const SearchSpace& space, Overrides unpatched,
                          const std::vector<KernelSignature>& signatures) {
    unpatched.patches.clear();
    const Variant variant = space.variantOf(unpatched);
    const Recording recording = makeRecording(variant, signatures, SIZE_MAX);
    for (std::size_t index = 0; index < recording.buffers.size(); ++index) {
        const RecordedBuffer& buffer = recording.buffers[index];
        const auto& spec = std::get<BufferSpec>(findArgument(variant.arguments, buffer.name)->form);
        if (buffer.startsUninitialized() || spec.isUnwritten || spec.keepsContents ||
            !isReadAsItsType(recording, index)) {
            continue;
        }
        unpatched.refill = true;
        const auto recipe = recipeOf(spec.hasRefill ? space.variantOf(unpatched) : variant, buffer.name);
        if (recipe || !(spec.hasRefill || space.isCapture())) {
            InputBuffer made(buffer, recipe ? &*recipe : nullptr, spec.patch, recording);
            if (made.canChange()) {
                buffers_.push_back(std::move(made));
            }
        }
    }
}

const InputBuffer* InputBuffers::find(const std::string& name) const {
    const auto found = std::ranges::find(buffers_, name, &InputBuffer::name);
    return found == buffers_.end() ? nullptr : &*found;
}

void InputBuffers::dropIllegalPatches(Overrides& input) const {
    for (auto entry = input.patches.begin(); entry != input.patches.end();) {
        const InputBuffer* buffer = find(entry->first);
        ContentsPatch& patch = entry->second;
        patch.erase(patch.lower_bound(buffer == nullptr ? 0 : buffer->count()), patch.end());
        entry = patch.empty() || !buffer->allows(patch, Reach::Free) ? input.patches.erase(entry) : std::next(entry);
    }
}

const ContentsPatch& patchOf(const Overrides& input, const InputBuffer& buffer) {
    static const ContentsPatch none;
    const auto found = input.patches.find(buffer.name());
    return found == input.patches.end() ? none : found->second;
}

Overrides withPatch(Overrides input, const InputBuffer& buffer, ContentsPatch patch) {
    input.patches.erase(buffer.name());
    if (!patch.empty()) {
        input.patches[buffer.name()] = std::move(patch);
    }
    return input;
}

}  // namespace clcheck
