#pragma once

#include <cstdint>
#include <vector>

namespace clcheck {

/// A value, or an operation on the values before it.
struct FormulaStep {
    enum class Form {
        Constant,
        Parameter,
        GlobalId,
        LocalId,
        GroupId,
        GlobalSize,
        LocalSize,
        GroupCount,
        Unknown,  ///< Only in a KernelOutline, like the last two.
        Add,
        Subtract,
        Multiply,
        Divide,
        Remainder,
        Least,
        Greatest,
        AtMost,   ///< A value and the limit that a test puts on it.
        AtLeast,  ///< The same, from below.
        Counter,  ///< A loop's first value, its last possible value and its stride.
        Either,   ///< One of two values.
        Loaded,   ///< From the buffer of a parameter: the offset and the size, in bytes.
    };

    Form form = Form::Constant;
    std::int64_t value = 0;  ///< The constant, the parameter's number or the dimension.
    bool isSuspect = false;  ///< Its limit is that of a `<=` which may have been meant as `<`.
};

/// In postfix order. Empty where an index depends on more than the launch's sizes and scalars.
using IndexFormula = std::vector<FormulaStep>;

}  // namespace clcheck
