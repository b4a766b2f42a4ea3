#include "core/data/array_values.hpp"

#include <fmt/core.h>

#include "core/support/text.hpp"

namespace clcheck {

std::string ArrayValues::text(std::size_t index) const {
    if (!isFloat_) {
        return isSigned_ ? grouped(static_cast<std::int64_t>(bits(index))) : grouped(bits(index));
    }
    const double value = number(index);
    if (std::isnan(value)) {
        return "NaN";
    }
    return scalar_ == Scalar::Double ? fmt::format("{}", value) : fmt::format("{}", static_cast<float>(value));
}

}  // namespace clcheck
