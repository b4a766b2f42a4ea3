#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace clcheck {

/// One for each of a model's params.
using ParamValues = std::vector<std::int64_t>;

/// `factor * params + addend`, where the product of the params is first divided by `divisor` and rounded up.
struct SizeFormula {
    std::int64_t factor = 1;
    std::vector<std::size_t> params;
    std::int64_t divisor = 1;
    std::int64_t addend = 0;

    [[nodiscard]] std::int64_t at(const ParamValues& values) const;
    /// As a TOML value.
    [[nodiscard]] std::string text(const std::vector<std::string>& names) const;
};

}  // namespace clcheck
