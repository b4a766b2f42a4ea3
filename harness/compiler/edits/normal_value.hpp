#pragma once

#include <map>
#include <set>
#include <string>

#include "core/data/interval.hpp"

namespace clcheck::edits {

/// Gives each text a short name, so that nested terms do not grow. Programs that are compared share one.
class Terms {
public:
    std::string name(const std::string& text) {
        return "#" + std::to_string(numbers_.try_emplace(text, numbers_.size()).first->second);
    }

private:
    std::map<std::string, std::size_t> numbers_;
};

/// A sum of products of terms. For an integer it equals the value modulo the width of its type, and `range` bounds the
/// sum itself. Any other value is one term with a sign, since floating-point arithmetic may not be rearranged.
struct NormalValue {
    std::map<std::multiset<std::string>, Wide> factors;
    Interval range = anything;

    static NormalValue constant(Wide value);
    static NormalValue term(const std::string& name, Interval range = anything);

    [[nodiscard]] bool isNegated() const { return !factors.empty() && factors.begin()->second < 0; }
    [[nodiscard]] NormalValue withoutSign() const { return isNegated() ? -*this : *this; }
    /// Whether sums and products with it stay small, and their factors cannot overflow.
    [[nodiscard]] bool isSmall() const;
    [[nodiscard]] std::string text() const;

    NormalValue operator-() const { return *this * constant(-1); }
    NormalValue operator+(const NormalValue& other) const;
    NormalValue operator-(const NormalValue& other) const { return *this + -other; }
    NormalValue operator*(const NormalValue& other) const;
    bool operator==(const NormalValue& other) const { return factors == other.factors; }
};

}  // namespace clcheck::edits
