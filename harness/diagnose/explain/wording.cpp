#include "diagnose/explain/wording.hpp"

#include <fmt/core.h>

#include <cmath>

#include "core/support/text.hpp"

namespace clcheck::explain {

std::string numberText(long double number) {
    if (number != std::trunc(number) || std::abs(number) >= 0x1p64L) {
        return fmt::format("{}", static_cast<double>(number));
    }
    return (number < 0 ? "-" : "") + grouped(static_cast<std::uint64_t>(std::abs(number)));
}

double withFewestDigits(double number, const std::function<bool(double)>& isCloseEnough) {
    for (int digits = 1; digits < std::numeric_limits<double>::max_digits10; ++digits) {
        const double rounded = std::strtod(fmt::format("{:.{}g}", number, digits).c_str(), nullptr);
        if (isCloseEnough(rounded)) {
            return rounded;
        }
    }
    return number;
}

std::string percentText(double share) {
    if (share < 0.01) {
        return "under 1%";
    }
    return share > 0.99 && share < 1 ? "over 99%" : fmt::format("{}%", std::lround(100 * share));
}

std::string cellsText(const Evidence& evidence, std::size_t cells) {
    return counted(cells, evidence.grid.channels > 1 && !evidence.output.holdsStructs ? "pixel" : "element");
}

}  // namespace clcheck::explain
