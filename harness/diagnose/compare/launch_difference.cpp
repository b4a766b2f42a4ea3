#include "diagnose/compare/launch_difference.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>
#include <vector>

#include "core/data/array_values.hpp"

namespace clcheck {
namespace {

/// As parts of a value, or of the typical one if that is larger, since a difference keeps the error of its terms.
struct RoundingLimits {
    double lastBits;
    double amplified;
};

RoundingLimits roundingLimitsOf(Scalar scalar) {
    if (scalar == Scalar::Half) {
        return {2e-3, 2e-2};
    }
    return {scalar == Scalar::Double ? 1e-13 : 2e-6, 1e-3};
}

/// Calls `visit(scalar, offset)` for each value that is no padding.
template <typename Visit>
void forEachValue(const ValueType& type, std::size_t size, const Visit& visit) {
    const std::vector<Field> fields = type.element ? std::vector{Field{.type = *type.element}} : type.fields;
    for (std::size_t element = 0; element < size; element += type.size) {
        for (const Field& field : fields) {
            const std::size_t width = sizeOf(field.type.scalar);
            for (std::size_t index = 0; index < field.count * field.type.storedLanes(); ++index) {
                const std::size_t offset = element + field.offset + index * width;
                if (index % field.type.storedLanes() < field.type.lanes && offset + width <= size) {
                    visit(field.type.scalar, offset);
                }
            }
        }
    }
}

bool differsAt(std::span<const std::byte> one, std::span<const std::byte> other, Scalar scalar, std::size_t offset) {
    return std::memcmp(&one[offset], &other[offset], sizeOf(scalar)) != 0;
}

bool isReordering(const TwoResults& results, const ValueType& type) {
    std::vector<std::uint64_t> checked;
    std::vector<std::uint64_t> plain;
    forEachValue(type, results.plain.size(), [&](Scalar scalar, std::size_t offset) {
        if (differsAt(results.checked, results.plain, scalar, offset)) {
            checked.push_back(ArrayValues(&results.checked[offset], scalar).bits(0));
            plain.push_back(ArrayValues(&results.plain[offset], scalar).bits(0));
        }
    });
    std::ranges::sort(checked);
    std::ranges::sort(plain);
    return checked == plain;
}

struct WrittenValues {
    std::size_t count = 0;
    std::map<Scalar, double> typicalSize;
};

/// The typical size is the geometric mean, which a few markers such as FLT_MAX do not move.
WrittenValues surveyWritten(const TwoResults& results, const ValueType& type) {
    WrittenValues written;
    std::map<Scalar, std::pair<double, double>> exponents;
    forEachValue(type, results.plain.size(), [&](Scalar scalar, std::size_t offset) {
        if (differsAt(results.plain, results.before, scalar, offset) ||
            differsAt(results.checked, results.before, scalar, offset)) {
            ++written.count;
            if (const double value = ArrayValues(&results.plain[offset], scalar).number(0); std::isnormal(value)) {
                exponents[scalar].first += std::ilogb(value);
                ++exponents[scalar].second;
            }
        }
    });
    for (const auto& [scalar, sum] : exponents) {
        written.typicalSize[scalar] = std::exp2(sum.first / sum.second + 1);
    }
    return written;
}

Agreement judgeRounding(const ArrayValues& checked, const ArrayValues& plain, Scalar scalar, double typicalSize) {
    const double distance = checked.distanceTo(plain, 0);
    const double size = std::max(typicalSize, std::isfinite(plain.number(0)) ? std::abs(plain.number(0)) : 0);
    const RoundingLimits limits = roundingLimitsOf(scalar);
    if (distance <= limits.lastBits * size) {
        return Agreement::Same;
    }
    // A float that is converted to an integer can land on its neighbour.
    const bool isNear = distance <= limits.amplified * size || (!isFloating(scalar) && distance <= 1);
    return isNear ? Agreement::Doubtful : Agreement::Different;
}

LaunchDifference compareAs(const TwoResults& results, const ValueType& type, const KernelEffects& effects) {
    LaunchDifference difference;
    WrittenValues written = surveyWritten(results, type);
    forEachValue(type, results.plain.size(), [&](Scalar scalar, std::size_t offset) {
        if (!differsAt(results.checked, results.plain, scalar, offset)) {
            return;
        }
        const ArrayValues checked(&results.checked[offset], scalar);
        const ArrayValues plain(&results.plain[offset], scalar);
        const Agreement agreement = effects.usesFloats
                                        ? judgeRounding(checked, plain, scalar, written.typicalSize[scalar])
                                        : Agreement::Different;
        difference.agreement = std::max(difference.agreement, agreement);
        if (agreement == Agreement::Different && difference.count++ == 0) {
            difference.element = offset / type.size;
            difference.checked = checked.text(0);
            difference.plain = plain.text(0);
        }
    });
    if (difference.agreement != Agreement::Same && effects.dependsOnAtomicOrder) {
        difference.agreement = isReordering(results, type) ? Agreement::Same : Agreement::Doubtful;
    }
    // Rounding can send a few work-items down another branch.
    constexpr std::size_t valuesPerStray = 100;
    if (effects.usesFloats && difference.count * valuesPerStray <= written.count) {
        difference.agreement = std::min(difference.agreement, Agreement::Doubtful);
    }
    return difference;
}

ValueType typeOfScalar(Scalar scalar) {
    return {.element = ElementType{scalar}, .size = sizeOf(scalar)};
}

}  // namespace

LaunchDifference compareLaunches(const TwoResults& results, const Parameter& parameter, const KernelSignature& kernel) {
    if (results.plain.empty() || std::memcmp(results.checked.data(), results.plain.data(), results.plain.size()) == 0) {
        return {};
    }
    const bool isDeclared = parameter.type.size != 0 && (parameter.type.element || !parameter.type.fields.empty());
    const ValueType type = isDeclared ? parameter.type : typeOfScalar(Scalar::UChar);
    LaunchDifference difference = compareAs(results, type, kernel.effects);
    if (isDeclared && !parameter.isCast) {
        const bool isScalar = type.element && type.element->lanes == 1;
        // Triples of the same scalar do not count as a cast.
        if (kernel.effects.storesPadding && isScalar && difference.count * 4 * type.size <= results.plain.size()) {
            difference.agreement = std::min(difference.agreement, Agreement::Doubtful);
        }
        return difference;
    }
    // The memory may hold values of any type, and the reading that explains most counts.
    for (const Scalar scalar : {Scalar::UChar, Scalar::UShort, Scalar::UInt, Scalar::Float, Scalar::Double}) {
        const bool isPossible =
            results.plain.size() >= sizeOf(scalar) && (scalar != Scalar::Double || kernel.usesDouble);
        if (isPossible && difference.agreement != Agreement::Same) {
            Agreement other = compareAs(results, typeOfScalar(scalar), kernel.effects).agreement;
            // The low bytes of a wide integer may be narrow values of their own.
            other = isFloating(scalar) || kernel.effects.dependsOnAtomicOrder ? other
                                                                              : std::max(other, Agreement::Doubtful);
            difference.agreement = std::min(difference.agreement, other);
        }
    }
    if (kernel.effects.storesPadding) {
        difference.agreement = std::min(difference.agreement, Agreement::Doubtful);
    }
    return difference;
}

}  // namespace clcheck
