#include "tools/explore/contents_mutation.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace clcheck {
namespace {

class ContentsMutator {
public:
    ContentsMutator(const InputBuffer& buffer, ContentsPatch& patch, Reach reach,
                    const std::vector<Comparison>& comparisons, Dice& dice)
        : buffer_(buffer), patch_(patch), reach_(reach), comparisons_(comparisons), dice_(dice) {}

    void changeSomething() {
        static constexpr std::array changes{
            &ContentsMutator::setNumber, &ContentsMutator::setNumber,   &ContentsMutator::stepNumber,
            &ContentsMutator::flipBit,   &ContentsMutator::fillRun,     &ContentsMutator::randomiseRun,
            &ContentsMutator::copyRun,   &ContentsMutator::swapNumbers, &ContentsMutator::useOperands};
        (this->*dice_.among(changes))(somePlace());
    }

private:
    /// Headers and the first work-item's data lie at the start, and what follows a change is often read next.
    std::size_t somePlace() {
        const std::size_t count = buffer_.count();
        if (!patch_.empty() && dice_.oneIn(4)) {
            const auto changed = std::next(patch_.begin(), static_cast<std::ptrdiff_t>(dice_.below(patch_.size())));
            return std::min(changed->first + dice_.below(3), count - 1);
        }
        const std::size_t place = dice_.below(dice_.oneIn(2) ? std::min<std::size_t>(count, 16) : count);
        return dice_.oneIn(8) ? count - 1 - place : place;
    }

    /// Up to 256, and more often short than long.
    std::size_t someLength() { return 1 + dice_.below(std::size_t{2} << dice_.below(8)); }

    [[nodiscard]] Number at(std::size_t index) const { return buffer_.at(index, patch_); }
    void put(std::size_t index, Number number) { buffer_.put(index, number, patch_, reach_); }

    /// The whole range of a floating type is of no use: nearly all of it is huge.
    [[nodiscard]] std::optional<NumberRange> rangeAt(std::size_t index) const {
        return buffer_.legalAt(index, patch_, isFloating(buffer_.typeAt(index)) ? Reach::Shown : reach_);
    }

    Number randomNumber(std::size_t index) {
        const NumberRange range = rangeAt(index).value_or(NumberRange{});
        const Number share = static_cast<Number>(dice_.bits()) * 0x1p-64L;
        return isFloating(buffer_.typeAt(index)) ? range.low * (1 - share) + range.high * share
                                                 : range.low + std::floor((range.high - range.low + 1) * share);
    }

    Number tellingNumber(std::size_t index) {
        const NumberRange range = rangeAt(index).value_or(NumberRange{});
        switch (dice_.below(3)) {
            case 0:
                return dice_.among(edgeValues(range, buffer_.typeAt(index)));
            case 1:
                return std::clamp<Number>(static_cast<Number>(someLength()), range.low, range.high);
            default:
                return randomNumber(index);
        }
    }

    void setNumber(std::size_t index) { put(index, tellingNumber(index)); }

    void stepNumber(std::size_t index) {
        const NumberRange range = rangeAt(index).value_or(NumberRange{});
        const Number unit = isFloating(buffer_.typeAt(index)) ? (range.high - range.low) / 1024 : 1;
        const Number step = unit * static_cast<Number>(someLength());
        put(index, at(index) + (dice_.oneIn(2) ? step : -step));
    }

    void toggle(std::size_t index, std::uint64_t bits) {
        const Scalar type = buffer_.typeAt(index);
        std::uint64_t word = 0;
        auto* bytes = reinterpret_cast<std::byte*>(&word);
        storeNumber(at(index), type, bytes);
        word ^= bits;
        put(index, loadNumber(type, bytes));
    }

    void flipBit(std::size_t index) {
        toggle(index, std::uint64_t{1} << dice_.below(8 * sizeOf(buffer_.typeAt(index))));
    }

    /// Sums overflow, and ties show, only on runs of one value.
    void fillRun(std::size_t first) {
        const Number number = dice_.oneIn(4) ? at(first) : tellingNumber(first);
        const std::size_t end = std::min(first + someLength(), buffer_.count());
        for (std::size_t index = first; index < end; ++index) {
            put(index, number);
        }
    }

    void randomiseRun(std::size_t first) {
        const std::size_t end = std::min(first + someLength(), buffer_.count());
        for (std::size_t index = first; index < end; ++index) {
            put(index, randomNumber(index));
        }
    }

    void copyRun(std::size_t target) {
        const std::size_t source = somePlace();
        const std::size_t length = std::min(someLength(), buffer_.count() - std::max(source, target));
        for (std::size_t step = 0; step < length; ++step) {
            put(target + step, at(source + step));
        }
    }

    void swapNumbers(std::size_t first) {
        const std::size_t second = somePlace();
        const Number number = at(first);
        put(first, at(second));
        put(second, number);
    }

    /// The kernel may have added to the number, or have toggled bits of it, before it compared.
    void useOperands(std::size_t index) {
        if (comparisons_.empty()) {
            return;
        }
        const Comparison& comparison = dice_.among(comparisons_);
        const auto [left, right] = dice_.among(comparison.operands);
        if (const std::size_t way = dice_.below(3); way == 0) {
            put(index, dice_.oneIn(2) ? left : right);
        } else if (way == 1 || isFloating(comparison.type)) {
            put(index, at(index) + (dice_.oneIn(4) ? left - right : right - left));
        } else {
            toggle(index, bitsOfInteger(left) ^ bitsOfInteger(right));
        }
    }

    const InputBuffer& buffer_;
    ContentsPatch& patch_;
    Reach reach_;
    const std::vector<Comparison>& comparisons_;
    Dice& dice_;
};

}  // namespace

void mutateContents(const InputBuffer& buffer, ContentsPatch& patch, Reach reach,
                    const std::vector<Comparison>& comparisons, Dice& dice) {
    ContentsMutator mutator(buffer, patch, reach, comparisons, dice);
    for (std::size_t changes = std::size_t{1} << dice.below(3); changes > 0; --changes) {
        mutator.changeSomething();
    }
}

std::vector<ContentsPatch> repeatedAtEnd(const InputBuffer& buffer, const ContentsPatch& patch, Reach reach) {
    constexpr std::size_t mostRuns = 4;
    constexpr std::size_t longestMark = 8;
    constexpr std::size_t mostAfterMark = 16;
    std::vector<std::size_t> ends;
    for (const auto& [index, number] : patch) {
        if (!patch.contains(index + 1) && ends.size() < mostRuns) {
            ends.push_back(index + 1);
        }
    }
    std::vector<ContentsPatch> patches;
    for (const std::size_t end : ends) {
        for (std::size_t after = 0; after < mostAfterMark && end + after < buffer.count(); ++after) {
            ContentsPatch& repeated = patches.emplace_back(patch);
            const std::size_t shift = buffer.count() - after - end;
            // What the sample had beside the changed number may be a part of the mark.
            for (std::size_t index = end - std::min(end, longestMark); index < end + std::min(after, longestMark);
                 ++index) {
                buffer.put(index + shift, buffer.at(index, patch), repeated, reach);
            }
        }
    }
    return patches;
}

}  // namespace clcheck
