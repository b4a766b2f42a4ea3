#include "engine/proof/launch_parts.hpp"

namespace clcheck::proof {

LaunchPart LaunchPart::whole(const Range& range, const std::array<std::size_t, 3>& group) {
    LaunchPart part;
    for (unsigned axis = 0; axis < 3; ++axis) {
        for (const bool isLane : {true, false}) {
            if (const std::size_t count = isLane ? group[axis] : range.global[axis] / group[axis]; count > 1) {
                part.digits.push_back({axis, isLane, 1, {0, Wide{count} - 1}});
            }
        }
    }
    return part;
}

Affine LaunchPart::id(unsigned axis, bool isLane) const {
    Affine sum;
    for (Symbol symbol = 0; symbol < digits.size(); ++symbol) {
        const Digit& digit = digits[symbol];
        if (digit.axis == axis && digit.isLane == isLane) {
            sum = sum +
                  (digit.range.isPoint() ? Affine{digit.range.low * digit.weight} : Affine::of(symbol, digit.weight));
        }
    }
    return sum;
}

std::vector<LaunchPart> LaunchPart::split(const DigitSplit& request) const {
    const Digit& digit = digits[request.digit];
    const Wide radix = request.radix;
    std::vector<LaunchPart> parts;
    const auto add = [&](const Interval& upper, const Interval& lower) {
        if (!upper.isEmpty()) {
            LaunchPart& part = parts.emplace_back(*this);
            part.digits[request.digit].range = lower;
            part.digits.push_back({digit.axis, digit.isLane, digit.weight * static_cast<std::int64_t>(radix), upper});
        }
    };
    const Interval full{ceilDivide(digit.range.low, radix), (digit.range.high + 1) / radix - 1};
    add({digit.range.low / radix, full.low - 1}, {digit.range.low % radix, radix - 1});
    add(full, {0, radix - 1});
    add({full.high + 1, digit.range.high / radix}, {0, digit.range.high % radix});
    return digit.isLane && parts.size() > 1 ? std::vector<LaunchPart>{} : parts;
}

}  // namespace clcheck::proof
