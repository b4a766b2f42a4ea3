#include "engine/rounding/judge.hpp"

#include <cmath>

#include "core/data/array_values.hpp"
#include "diagnose/compare/comparison.hpp"
#include "diagnose/compare/limits.hpp"
#include "engine/replay/failure.hpp"
#include "engine/rounding/first_look.hpp"
#include "engine/rounding/input_traits.hpp"

namespace clcheck {
namespace {

/// Calls `visit(index)` for each scalar that is no padding.
void forEachScalar(const ValueGrid& grid, const auto& visit) {
    const std::size_t size = sizeOf(grid.slots().front().scalar);
    grid.forEachBlock([&](std::size_t first, std::size_t count) {
        for (std::size_t element = first; element < first + count; ++element) {
            for (const Slot& slot : grid.slots()) {
                visit((element * grid.elementSize() + slot.offset) / size);
            }
        }
    });
}

std::string nameOfScalar(const OutputComparison& output, const ValueGrid& grid, std::size_t index) {
    const unsigned lanes = output.actual.type.storedLanes();
    return output.name + grid.subscript(index / lanes) + grid.slots()[index % lanes].suffix;
}

/// What the rulings on all values of an output come to.
struct Rulings {
    std::size_t telling = 0;  ///< The worst wrong value, or else the one that is furthest off.
    double tellingError = -1;
    bool hasWrong = false;
    bool isClose = false;  ///< Some wrong value may yet pass once its sensitivity is better known.
    double errorInDouble = 0;
    bool isStricter = false;  ///< Some wrong value is within the fixed limit.

    void add(std::size_t index, double error, const Ruling& ruling, double fixedLimit) {
        constexpr double worstUnderestimate = 64;
        const bool isWrong = error > ruling.allowed;
        if (std::pair(isWrong, error) > std::pair(hasWrong, tellingError)) {
            telling = index;
            tellingError = error;
        }
        hasWrong = hasWrong || isWrong;
        if (isWrong && ruling.ground != Ruling::Ground::NotFinite) {
            isClose = isClose || ruling.excess < worstUnderestimate * ruling.bound;
            errorInDouble = std::max(errorInDouble, ruling.ground == Ruling::Ground::OtherInDouble ? ruling.excess : 0);
            isStricter = isStricter || error <= fixedLimit;
        }
    }
};

}  // namespace

bool Judge::accepts(const PassOutputs& outputs) {
    return std::ranges::all_of(outputs.contents, [&](const auto& entry) {
        const RecordedBuffer& buffer = recording_.buffers[entry.first];
        OutputComparison output{
            .name = buffer.name, .actual = buffer.arrayOf(entry.second), .expected = buffer.arrayOf(buffer.expected)};
        return !compare({entry.first}, output);
    });
}

std::optional<Finding> Judge::compare(BufferMoment moment, OutputComparison& output) {
    return compare(moment, output, Against::Reference);
}

bool Judge::agree(BufferMoment moment, const std::vector<std::byte>& first, const std::vector<std::byte>& second) {
    const RecordedBuffer& buffer = recording_.buffers[moment.buffer];
    OutputComparison output{.actual = buffer.arrayOf(first), .expected = buffer.arrayOf(second)};
    return !compare(moment, output, Against::OwnRun);
}

std::optional<Finding> Judge::compare(BufferMoment moment, OutputComparison& output, Against against) {
    const RecordedBuffer& buffer = recording_.buffers[moment.buffer];
    std::optional<Finding> mismatch = compareOutput(output, buffer.tolerance, layoutOf(buffer));
    if (output.expected.bytes.empty() || buffer.tolerance.isStated()) {
        return mismatch;
    }
    if (!holdsFloats(buffer)) {
        if (mismatch && output.limits.isStated()) {
            output.toleranceReason = "no tolerance is derived for floats in a struct";
            mismatch->notes.push_back({output.toleranceReason});
        }
        return mismatch;
    }
    const bool canBeStricter =
        against == Against::Reference && (reference_ || output.actual.type.scalar == Scalar::Half);
    if (mismatch ? !mayBeRounding(output, recording_) : !(canBeStricter && mayHideTerm(output, recording_))) {
        return mismatch;
    }
    obstacle_ = obstacle_.empty() ? failureOf([&] { derive(moment, output, against); }) : obstacle_;
    if (!obstacle_.empty()) {
        output.allowed.clear();
        output.toleranceReason = mismatch ? "no tolerance could be derived, since " + obstacle_ : "";
    } else {
        const Tolerance limits = output.limits;
        mismatch = compareOutput(output, buffer.tolerance, layoutOf(buffer));
        output.limits = limits;
    }
    if (mismatch) {
        mismatch->notes.push_back({output.toleranceReason});
    }
    return mismatch;
}

void Judge::derive(BufferMoment moment, OutputComparison& output, Against against) {
    RoundingStudy& study = studyOf(moment);
    const std::vector<Rounding>& roundings = study.of(moment);
    const Precision precision = precisionOf(recording_, output.actual.type.scalar);
    const ValueGrid grid(output.actual, layoutOf(recording_.buffers[moment.buffer]));
    const ArrayValues actual(output.actual);
    const ArrayValues expected(output.expected);
    const std::vector<double>* exact =
        against == Against::Reference ? exactlyExpected(moment, output.expected) : nullptr;
    const auto valueAt = [&](std::size_t index) {
        ComparedValue value{.actual = actual.number(index),
                            .expected = expected.number(index),
                            .fixedLimit = allowedError(expected.number(index), output.limits)};
        const Rounding& own = roundings[index];
        if (exact != nullptr) {
            value.exactlyExpected = (*exact)[index];
        } else if (against == Against::OwnRun && std::abs(value.expected - own.exact) <= kernelBound(own, precision)) {
            value.exactlyExpected = own.exact;
        }
        return value;
    };
    output.allowed.assign(roundings.size(), 0);
    Rulings rulings;
    do {
        rulings = {};
        forEachScalar(grid, [&](std::size_t index) {
            const ComparedValue value = valueAt(index);
            const Ruling ruling = ruleOn(value, roundings[index], precision);
            output.allowed[index] = ruling.allowed;
            rulings.add(index, actual.distanceTo(expected, index), ruling, value.fixedLimit);
        });
    } while ((study.hasSensitivities() ? rulings.isClose : rulings.hasWrong) && study.refine());
    output.errorInDouble = rulings.errorInDouble;
    output.toleranceReason = describeRuling(nameOfScalar(output, grid, rulings.telling), valueAt(rulings.telling),
                                            roundings[rulings.telling], precision);
    // The page tells the wrong lanes of a wrong vector by the limits.
    if (rulings.isStricter) {
        output.limits = {.ulp = 0};
    }
}

RoundingStudy& Judge::studyOf(BufferMoment moment) {
    const auto known = std::ranges::find_if(studies_, [&](const RoundingStudy& study) { return study.covers(moment); });
    if (known != studies_.end()) {
        return *known;
    }
    std::set<BufferMoment> wanted = floatingOutputsOf(recording_);
    if (!wanted.contains(moment)) {
        // Its later checkpoints will be asked for next.
        wanted = {moment};
        for (const auto& [launch, bytes] : recording_.buffers[moment.buffer].checkpoints) {
            wanted.insert({moment.buffer, std::max(launch, moment.launch)});
        }
    }
    return studies_.emplace_back(runs_, recording_, std::move(wanted));
}

const std::vector<double>* Judge::referenceValues(BufferMoment moment) {
    if (!reference_) {
        return nullptr;
    }
    const WideOutputs& outputs = referenceOutputs_ ? *referenceOutputs_ : referenceOutputs_.emplace(reference_());
    const auto found = outputs.find(moment);
    return found == outputs.end() ? nullptr : &found->second;
}

void Judge::noteUnheld(std::size_t buffer, const Array& expected, UnheldValues& unheld) {
    if (const std::vector<double>* values = referenceValues({buffer})) {
        forEachScalar(ValueGrid(expected, layoutOf(recording_.buffers[buffer])), [&](std::size_t index) {
            if (const double held = ArrayValues(expected).number(index); held == 0 || std::isinf(held)) {
                unheld.note((*values)[index], expected.type.scalar, false);
            }
        });
    }
}

const std::vector<double>* Judge::exactlyExpected(BufferMoment moment, const Array& expected) {
    const std::vector<double>* values = expected.type.scalar == Scalar::Double ? nullptr : referenceValues(moment);
    if (values == nullptr) {
        return nullptr;
    }
    // A reference may insist on floats. Whole numbers that have room for a fraction were not rounded.
    const ArrayValues narrow(expected);
    bool areWhole = true;
    for (std::size_t index = 0; index < values->size(); ++index) {
        const double value = (*values)[index];
        if (value != narrow.number(index) && std::isfinite(value)) {
            return values;
        }
        areWhole = areWhole && value == std::trunc(value) && std::abs(value) < 0x1p23;
    }
    const auto isWhole = [](const Rounding& own) { return own.exact == std::trunc(own.exact); };
    return areWhole && std::ranges::all_of(studyOf(moment).of(moment), isWhole) ? values : nullptr;
}

std::vector<double> Judge::roomForEdits(std::size_t index, const std::vector<std::byte>& unedited) {
    const RecordedBuffer& buffer = recording_.buffers[index];
    OutputComparison output{.actual = buffer.arrayOf(unedited), .expected = buffer.arrayOf(buffer.expected)};
    const bool isWithinLimits = !compareOutput(output, buffer.tolerance, layoutOf(buffer));
    if (isWithinLimits || buffer.tolerance.isStated() || !holdsFloats(buffer) || !obstacle_.empty()) {
        return {};
    }
    const Tolerance limits = output.limits;
    const bool isRight = !compare({index}, output);
    // Short sums in a kernel that is plainly wrong are not worth a build.
    if (output.allowed.empty() && static_cast<double>(mostScalarsOf(recording_)) < longSum) {
        return {};
    }
    std::vector<double> room;
    obstacle_ = failureOf([&] {
        RoundingStudy& study = studyOf({index});
        while (study.refine()) {
        }
        const Precision precision = precisionOf(recording_, output.actual.type.scalar);
        const ArrayValues actual(output.actual);
        const ArrayValues expected(output.expected);
        for (Rounding rounding : study.of({index})) {
            const double lost = isRight ? actual.distanceTo(expected, room.size()) : 0;
            rounding.exact = expected.number(room.size());
            const double allowed =
                std::max(allowedError(rounding.exact, limits), lost + anyOrderBound(rounding, precision));
            room.push_back(std::isfinite(allowed) ? allowed : 0);
        }
    });
    return room;
}

}  // namespace clcheck
