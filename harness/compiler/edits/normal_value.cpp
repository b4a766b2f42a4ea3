#include "compiler/edits/normal_value.hpp"

#include <fmt/format.h>

namespace clcheck::edits {
namespace {

NormalValue tidied(NormalValue value) {
    std::erase_if(value.factors, [](const auto& entry) { return entry.second == 0; });
    if (value.factors.empty() || value.factors.rbegin()->first.empty()) {
        const Wide number = value.factors.empty() ? 0 : value.factors.begin()->second;
        value.range = {number, number};
    }
    return value;
}

}  // namespace

NormalValue NormalValue::constant(Wide value) {
    NormalValue number;
    number.factors[{}] = value;
    return tidied(number);
}

NormalValue NormalValue::term(const std::string& name, Interval range) {
    NormalValue value{.range = range};
    value.factors[{name}] = 1;
    return range.isPoint() ? constant(range.low) : value;
}

bool NormalValue::isSmall() const {
    constexpr std::size_t mostProducts = 16;
    constexpr Wide largestFactor = Wide{1} << 40;
    return factors.size() <= mostProducts && std::ranges::all_of(factors, [&](const auto& entry) {
               return entry.first.size() <= mostProducts &&
                      Interval{-largestFactor, largestFactor}.contains(entry.second);
           });
}

std::string NormalValue::text() const {
    std::string sum;
    for (const auto& [product, factor] : factors) {
        sum += fmt::format("{:+}{}", factor, fmt::join(product, ""));
    }
    return "(" + sum + ")";
}

NormalValue NormalValue::operator+(const NormalValue& other) const {
    NormalValue sum{factors, range + other.range};
    for (const auto& [product, factor] : other.factors) {
        sum.factors[product] += factor;
    }
    return tidied(sum);
}

NormalValue NormalValue::operator*(const NormalValue& other) const {
    NormalValue result{.range = productOf(range, other.range)};
    for (const auto& [first, firstFactor] : factors) {
        for (const auto& [second, secondFactor] : other.factors) {
            std::multiset<std::string> product = first;
            product.insert(second.begin(), second.end());
            result.factors[product] += firstFactor * secondFactor;
        }
    }
    return tidied(result);
}

}  // namespace clcheck::edits
