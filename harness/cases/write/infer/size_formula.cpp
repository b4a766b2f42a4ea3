#include "cases/write/infer/size_formula.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "cases/write/toml_values.hpp"

namespace clcheck {

std::int64_t SizeFormula::at(const ParamValues& values) const {
    constexpr double tooLarge = 0x1p56;
    double product = 1;
    for (const std::size_t param : params) {
        product *= static_cast<double>(values[param]);
    }
    return static_cast<std::int64_t>(
               std::min(static_cast<double>(factor) * std::ceil(product / static_cast<double>(divisor)), tooLarge)) +
           addend;
}

std::string SizeFormula::text(const std::vector<std::string>& names) const {
    if (params.empty()) {
        return std::to_string(factor + addend);
    }
    std::vector<std::string> factors;
    std::ranges::transform(params, std::back_inserter(factors), [&](std::size_t param) { return names[param]; });
    std::string text = fmt::to_string(fmt::join(factors, " * "));
    if (divisor != 1) {
        text =
            fmt::format("round_up({}, {})", text, divisor) + (factor == divisor ? "" : fmt::format(" / {}", divisor));
    }
    text += factor == 1 || factor == divisor ? "" : fmt::format(" * {}", factor);
    return tomlString(addend == 0 ? text : fmt::format("{} {} {}", text, addend < 0 ? '-' : '+', std::abs(addend)));
}

}  // namespace clcheck
