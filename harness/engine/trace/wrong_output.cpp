#include "engine/trace/wrong_output.hpp"

#include <algorithm>
#include <random>

#include "core/data/array_values.hpp"
#include "diagnose/trace/step_text.hpp"

namespace clcheck {
namespace {

constexpr std::size_t sampledElements = 128;
// An error that spreads also fades, so the worst elements are nearest to where it starts.
constexpr std::size_t sampledWorst = 32;

}  // namespace

trace::StoredElement storedElement(const std::string& bufferName, const ValueGrid& grid, ValuePlace place,
                                   const std::vector<std::byte>& contents, const BufferState& state) {
    const Slot& slot = grid.slots()[place.slot];
    const std::size_t byte = place.element * grid.elementSize() + slot.offset;
    trace::StoredElement stored{bufferName + grid.subscript(place.element) + slot.suffix,
                                trace::numberText(&contents[byte], slot.scalar),
                                {},
                                byte};
    for (std::size_t part = byte; part < byte + sizeOf(slot.scalar); part += state.cellBytes) {
        const trace::Moment writer = state.writerOf(part);
        if (writer.worker != 0 && std::ranges::count(stored.writers, writer) == 0) {
            stored.writers.push_back(writer);
        }
    }
    return stored;
}

WrongOutput::WrongOutput(const OutputComparison& output, const RecordedBuffer& buffer, const BufferState& state)
    : output_(output), state_(state), grid_(output.actual, layoutOf(buffer)) {
    const std::size_t marksPerElement = grid_.elementSize() / output.actual.type.size();
    double worstError = -1;
    grid_.forEachBlock([&](std::size_t start, std::size_t count) {
        for (std::size_t element = start; element < start + count; ++element) {
            if (output.wrong[element * marksPerElement] == 0) {
                right_.push_back(element);
                continue;
            }
            const Miss miss = missAt(element);
            first_ = worstError < 0 ? miss.place : first_;
            worst_ = miss.error > worstError ? miss.place : worst_;
            worstError = std::max(worstError, miss.error);
            if (writerOf(miss.place).worker != 0) {
                wrong_.push_back(miss);
            }
        }
    });
    std::erase_if(right_, [&](std::size_t element) { return writerOf({element, worst_.slot}).worker == 0; });
    std::ranges::stable_sort(wrong_, std::greater{}, &Miss::error);
}

std::size_t WrongOutput::byteOf(ValuePlace place) const {
    return place.element * grid_.elementSize() + grid_.slots()[place.slot].offset;
}

/// Where the bytes of a number have stores of their own, that of a wrong byte is the one to blame.
trace::Moment WrongOutput::writerOf(ValuePlace place) const {
    const std::size_t first = byteOf(place);
    trace::Moment any;
    for (std::size_t byte = first; byte < first + sizeOf(grid_.slots()[place.slot].scalar); ++byte) {
        const trace::Moment writer = state_.writerOf(byte);
        if (writer.worker != 0 && output_.actual.bytes[byte] != output_.expected.bytes[byte]) {
            return writer;
        }
        any = any.worker != 0 ? any : writer;
    }
    return any;
}

WrongOutput::Miss WrongOutput::missAt(std::size_t element) const {
    Miss worst{{element, 0}};
    for (ValuePlace place = worst.place; place.slot < grid_.slots().size(); ++place.slot) {
        const Scalar scalar = grid_.slots()[place.slot].scalar;
        const double error = ArrayValues(&output_.actual.bytes[byteOf(place)], scalar)
                                 .distanceTo({&output_.expected.bytes[byteOf(place)], scalar}, 0);
        worst = error > worst.error ? Miss{place, error} : worst;
    }
    return worst;
}

double WrongOutput::relativeError(const Miss& miss) const {
    const ArrayValues expected(&output_.expected.bytes[byteOf(miss.place)], grid_.slots()[miss.place.slot].scalar);
    return miss.error / std::abs(expected.number(0));
}

trace::StoredElement WrongOutput::elementAt(ValuePlace place) const {
    return storedElement(output_.name, grid_, place, output_.actual.bytes, state_);
}

bool WrongOutput::isReplayed() const {
    // A traced kernel may round otherwise, but that is small beside the error.
    constexpr double shareOfError = 0.5;
    const auto isAgain = [&](const Miss& miss) {
        const Scalar scalar = grid_.slots()[miss.place.slot].scalar;
        const std::size_t byte = byteOf(miss.place);
        const double change =
            ArrayValues(&state_.contents[byte], scalar).distanceTo({&output_.actual.bytes[byte], scalar}, 0);
        return change == 0 || change < shareOfError * miss.error;
    };
    return 2 * static_cast<std::size_t>(std::ranges::count_if(wrong_, isAgain)) >= wrong_.size();
}

trace::Sample WrongOutput::sample() const {
    std::mt19937_64 random;
    const auto others = wrong_.begin() + static_cast<std::ptrdiff_t>(std::min(sampledWorst, wrong_.size()));
    std::vector<Miss> wrong(wrong_.begin(), others);
    std::sample(others, wrong_.end(), std::back_inserter(wrong), sampledElements - sampledWorst, random);
    std::vector<std::size_t> right;
    std::sample(right_.begin(), right_.end(), std::back_inserter(right), sampledElements, random);

    trace::Sample sample{.isWhole = wrong.size() == wrong_.size() && right.size() == right_.size()};
    for (const Miss& miss : wrong) {
        sample.wrong.push_back(writerOf(miss.place));
    }
    for (const std::size_t element : right) {
        sample.right.push_back(writerOf({element, worst_.slot}));
    }
    return sample;
}

trace::Sample WrongOutput::sampleByDegree() const {
    constexpr double leastGap = 20;
    const std::size_t count = std::min(sampledWorst, wrong_.size() / 4);
    trace::Sample sample{.isByDegree = true};
    if (count == 0) {
        return sample;
    }
    // An error that is only in proportion to the value says nothing of the way that the value took.
    const Miss& usualWorst = wrong_[count / 2];
    const Miss& usualBest = wrong_[wrong_.size() - 1 - count / 2];
    const bool differs = usualWorst.error > leastGap * usualBest.error &&
                         relativeError(usualWorst) > leastGap * relativeError(usualBest);
    for (std::size_t rank = 0; differs && rank < count; ++rank) {
        sample.wrong.push_back(writerOf(wrong_[rank].place));
        sample.right.push_back(writerOf(wrong_[wrong_.size() - 1 - rank].place));
    }
    return sample;
}

}  // namespace clcheck
