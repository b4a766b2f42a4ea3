#include "diagnose/compare/rounding_bounds.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/support/text.hpp"
#include "diagnose/compare/limits.hpp"

namespace clcheck {
namespace {

/// n independent roundings of a growing sum have a deviation of at most u sqrt(n) / 3. This is six deviations.
double likelyRoundings(double count) {
    return std::min(count, 2 * std::sqrt(count));
}

/// The sensitivity is a deviation that was estimated from a few samples, so it counts four times.
double spreadOf(const Rounding& rounding) {
    return 4 * rounding.sensitivity;
}

double sizeOfTerms(const Rounding& rounding) {
    return std::abs(rounding.exact) + spreadOf(rounding);
}

/// No number of roundings excuses the loss of half the digits.
double shareLost(double roundings, Scalar type) {
    return std::min(roundings * unitRoundoff(type), std::sqrt(unitRoundoff(type)));
}

double storageBound(const Rounding& rounding, const Precision& precision) {
    return stepAt(rounding.exact, precision.output) +
           shareLost(precision.halfRoundings, Scalar::Half) * sizeOfTerms(rounding);
}

double worstOrderBound(const Rounding& rounding, const Precision& precision) {
    const double roundings = std::max(rounding.terms, rounding.depth) + 2;
    return roundings * unitRoundoff(precision.arithmetic) * sizeOfTerms(rounding) + storageBound(rounding, precision);
}

bool isWhole(double value) {
    return value != 0 && value == std::trunc(value);
}

/// For sums of equal terms.
bool isWholeTerms(double difference, const Rounding& rounding, double step) {
    const double term = std::abs(rounding.exact) / rounding.terms;
    const double count = std::round(std::abs(difference) / term);
    return count >= 1 && std::abs(std::abs(difference) - count * term) <= (1 + count / 2) * step;
}

/// For an expected value whose own rounding is not known.
double referenceBound(const ComparedValue& value, const Rounding& rounding, const Precision& precision) {
    const double likely = anyOrderBound(rounding, precision);
    const double step = stepAt(value.expected, precision.output);
    if (precision.inputs != Regularity::Constant || precision.output == Scalar::Double || rounding.terms < 2 ||
        isWholeTerms(value.expected - rounding.exact, rounding, step) ||
        isWholeTerms(value.expected - value.actual, rounding, step)) {
        return likely;
    }
    // Equal terms are all rounded the same way.
    return std::max(likely, rounding.terms / 2 * unitRoundoff(Scalar::Float) * std::abs(rounding.exact));
}

std::string wayOf(const Rounding& rounding) {
    const auto count = [](double number, const char* noun) {
        return counted(static_cast<std::uint64_t>(number), noun);
    };
    return (rounding.terms < 2 ? "" : fmt::format("a sum of {} with ", count(rounding.terms, "term"))) +
           count(rounding.depth, "rounding") + " in a row";
}

}  // namespace

double kernelBound(const Rounding& rounding, const Precision& precision) {
    // Constants and the stored result are rounded too.
    const double depth = rounding.depth + 2;
    const double likely = likelyRoundings(depth);
    // Whole numbers lose nothing until the type runs out of digits, and a count must not lose a term.
    const bool isCount = isWhole(rounding.exact);
    const bool addsUp = precision.inputs != Regularity::Irregular && !isCount;
    // A sum that grows from zero is on average half its size. Only a count that is stuck loses more.
    const double bound =
        shareLost(isCount ? std::max(likely, depth / 2) : depth, precision.arithmetic) * std::abs(rounding.exact) +
        shareLost(addsUp ? depth : likely, precision.arithmetic) * spreadOf(rounding);
    return (isCount ? std::min(bound, sizeOfTerms(rounding) / depth) : bound) + storageBound(rounding, precision);
}

double anyOrderBound(const Rounding& rounding, const Precision& precision) {
    const double roundings = std::max(rounding.terms, rounding.depth) + 2;
    // Nothing is wider than a double, but its worst case is still far less than a term.
    const double bound = precision.output == Scalar::Double
                             ? 2 * shareLost(roundings, Scalar::Double) * sizeOfTerms(rounding)
                             : shareLost(likelyRoundings(roundings), Scalar::Float) *
                                   std::max(std::abs(rounding.exact), spreadOf(rounding) / 2);
    return bound + storageBound(rounding, precision);
}

Ruling ruleOn(const ComparedValue& value, const Rounding& rounding, const Precision& precision) {
    const double target = value.exactlyExpected.value_or(value.expected);
    if (!std::isfinite(value.actual + value.expected + target + rounding.exact)) {
        return {Ruling::Ground::NotFinite, std::isfinite(value.fixedLimit) ? value.fixedLimit : 0};
    }
    // The two may still differ in whether a constant is a float.
    const double sharp = unitRoundoff(Scalar::Float) * (2 * std::abs(rounding.exact) + spreadOf(rounding));
    const bool mayHideTerm = rounding.terms >= longSum && (value.exactlyExpected || precision.output == Scalar::Half);
    // Far less than a term is left for constants that the two write with a few digits more or less.
    const double smallTerm = std::abs(rounding.exact) / rounding.terms / 128;
    const double forReference = std::max(value.exactlyExpected ? sharp : referenceBound(value, rounding, precision),
                                         mayHideTerm ? std::min(value.fixedLimit, smallTerm) : value.fixedLimit);
    if (const double off = std::abs(rounding.exact - target); off > forReference) {
        return {Ruling::Ground::OtherInDouble, forReference, forReference, off};
    }
    // What it loses beyond any order of these operations may be meant, as a rounding to `half` would be.
    if (const double lost = std::abs(value.expected - target),
        worst = std::max(value.fixedLimit, worstOrderBound(rounding, precision));
        lost > worst) {
        return {Ruling::Ground::ReferenceLostDigits, value.fixedLimit, worst, lost};
    }
    const double forKernel = kernelBound(rounding, precision);
    const double lost = std::abs(value.actual - rounding.exact);
    if (lost > forKernel) {
        return {Ruling::Ground::LostDigits, std::max(value.fixedLimit, forKernel), forKernel, lost};
    }
    return {Ruling::Ground::Rounding, std::max(value.fixedLimit, std::abs(value.expected - rounding.exact) + forKernel),
            forKernel, lost};
}

std::string describeRuling(const std::string& name, const ComparedValue& value, const Rounding& rounding,
                           const Precision& precision) {
    const Ruling ruling = ruleOn(value, rounding, precision);
    std::string inDouble = fmt::format("run in double, the kernel gives {:.{}g} for {}", rounding.exact,
                                       precision.output == Scalar::Double ? 17 : 9, name);
    const std::string way = wayOf(rounding);
    switch (ruling.ground) {
        case Ruling::Ground::NotFinite:
            return inDouble;
        case Ruling::Ground::OtherInDouble:
            if (ruling.excess < std::sqrt(unitRoundoff(Scalar::Float)) * std::abs(value.actual - rounding.exact)) {
                return fmt::format("{}, which is far nearer but still {:.2g} off: it may lose digits even in double",
                                   inDouble, ruling.excess);
            }
            return value.exactlyExpected
                       ? fmt::format("{}, and the reference {:.9g}, so the rounding of `{}` is not the cause", inDouble,
                                     *value.exactlyExpected, nameOf(precision.arithmetic))
                       : fmt::format(
                             "{}, which is {:.2g} from the expected value; {:.2g} is allowed for that "
                             "value's own rounding, after {} in any order",
                             inDouble, ruling.excess, ruling.bound,
                             rounding.terms < 2
                                 ? "these operations"
                                 : fmt::format("a sum of {}",
                                               counted(static_cast<std::uint64_t>(rounding.terms), "term")));
        case Ruling::Ground::LostDigits:
            if (std::abs(value.actual - value.expected) <= value.fixedLimit) {
                return fmt::format("{}, which is right; as it is, it loses {:.2g}, which is within the fixed limit",
                                   inDouble, ruling.excess);
            }
            return fmt::format("{}, which is right; as it is, it loses {:.2g}, and {} in `{}` may cost only {:.2g}{}",
                               inDouble, ruling.excess, way, nameOf(precision.arithmetic), ruling.bound,
                               isWhole(rounding.exact) ? " of a whole number, which must not lose a term" : "");
        case Ruling::Ground::ReferenceLostDigits:
            return fmt::format(
                "{}, as does the reference; as it is, the reference is {:.2g} from that, which no order of "
                "the kernel's operations explains: unless it is meant to round, it loses digits itself",
                inDouble, ruling.excess);
        case Ruling::Ground::Rounding:
            break;
    }
    return fmt::format("{}, {}, and {} in `{}` may cost {:.2g}: so it may be off by {:.2g}, and is by {:.2g}", inDouble,
                       value.exactlyExpected ? "as does the reference"
                                             : "which is the expected value but for that value's own rounding",
                       way, nameOf(precision.arithmetic), ruling.bound, ruling.allowed,
                       std::abs(value.actual - value.expected));
}

}  // namespace clcheck
