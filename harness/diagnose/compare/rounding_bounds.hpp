#pragma once

#include <optional>
#include <string>

#include "core/data/element_type.hpp"

// What rounding can do to one value. docs/tolerances.md gives the reasons for the bounds.
namespace clcheck {

/// What the runs in double say of one value.
struct Rounding {
    double exact = 0;
    double sensitivity = 0;  ///< How far it moves when each input is off by a random share, per unit of that share.
    double depth = 0;        ///< The roundings on the longest way from an input, in the kernel's own order.
    double terms = 0;        ///< Of the longest sum that leads to it.
};

/// Only irregular inputs have rounding errors that are independent, and so mostly cancel.
enum class Regularity { Irregular, Regular, Constant };

/// What holds for all values of an output.
struct Precision {
    Scalar output = Scalar::Float;
    Scalar arithmetic = Scalar::Float;  ///< The type whose roundings a right kernel may have in each operation.
    unsigned halfRoundings = 0;         ///< Those that values in `half` add on their way.
    Regularity inputs = Regularity::Irregular;
};

/// How far from `exact` a stable computation can be, in the kernel's own order.
double kernelBound(const Rounding& rounding, const Precision& precision);

/// How far from `exact` the same sums are likely to be at most, in any order, if their errors are independent.
double anyOrderBound(const Rounding& rounding, const Precision& precision);

struct ComparedValue {
    double actual = 0;
    double expected = 0;
    std::optional<double> exactlyExpected;  ///< What the reference gives in double.
    double fixedLimit = 0;
};

struct Ruling {
    enum class Ground { Rounding, OtherInDouble, LostDigits, ReferenceLostDigits, NotFinite };

    Ground ground = Ground::Rounding;
    double allowed = 0;  ///< Between the actual and the expected value.
    double bound = 0;    ///< For what the ground is about: the kernel's rounding, or else the reference's.
    double excess = 0;   ///< The difference that was held against `bound`.
};

/// Asks whether the kernel is right in double, and then whether it loses more digits than it must.
Ruling ruleOn(const ComparedValue& value, const Rounding& rounding, const Precision& precision);

/// For the value with that name, such as "c[3, 17]".
std::string describeRuling(const std::string& name, const ComparedValue& value, const Rounding& rounding,
                           const Precision& precision);

/// A sum so long that the fixed limit of the type may hide a term.
inline constexpr double longSum = 512;

}  // namespace clcheck
