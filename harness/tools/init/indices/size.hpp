#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace clcheck::init {

using Values = std::map<std::string, std::int64_t>;

/// An expression of a case, multiplied out so that sizes can be compared and divided. Throws Error on overflow.
class Size {
public:
    Size(std::int64_t number = 0);  // NOLINT(google-explicit-constructor): numbers are sizes.

    static Size named(const std::string& name);
    static Size quotient(const Size& dividend, const Size& divisor, bool roundsUp = false);
    /// `function` is "min" or "max".
    static Size extreme(const std::string& function, const Size& one, const Size& other);
    /// The largest product that divides every summand of both.
    static Size commonFactor(const Size& one, const Size& other = 0);

    Size operator+(const Size& other) const;
    Size operator-(const Size& other) const { return *this + other * -1; }
    Size operator*(const Size& other) const;
    bool operator==(const Size&) const = default;

    /// The whole part and the rest.
    [[nodiscard]] std::pair<Size, Size> split(const Size& divisor) const;
    /// Empty unless it divides evenly.
    [[nodiscard]] std::optional<Size> over(const Size& divisor) const;
    /// With `16 * (n / 16)` read as `n`.
    [[nodiscard]] Size cancelled() const;

    [[nodiscard]] std::optional<std::int64_t> number() const;
    /// The summand that is a number.
    [[nodiscard]] std::int64_t addend() const;
    /// Of the first summand.
    [[nodiscard]] std::int64_t coefficient() const;
    [[nodiscard]] std::vector<Size> summands() const;
    /// One summand, and no mere number.
    [[nodiscard]] bool isProduct() const { return terms_.size() == 1 && !number(); }
    /// Empty unless it is one param alone.
    [[nodiscard]] std::string name() const;
    [[nodiscard]] std::set<std::string> names() const;
    /// The dividend and the divisor, if it is a quotient alone.
    [[nodiscard]] const std::pair<Size, Size>* asQuotient() const;

    [[nodiscard]] std::string text() const;
    /// A name without a value counts as a typical size, so that sizes can be ranked before any is chosen.
    [[nodiscard]] std::int64_t at(const Values& values = {}) const;

private:
    struct Factor {
        std::string text;
        std::shared_ptr<const std::pair<Size, Size>> quotient;
        bool roundsUp = false;

        bool operator==(const Factor& other) const { return text == other.text; }
        bool operator<(const Factor& other) const { return text < other.text; }
    };
    using Product = std::multiset<Factor>;
    struct HigherDegree {
        bool operator()(const Product& one, const Product& other) const;
    };

    Size(const Product& product, std::int64_t coefficient);
    [[nodiscard]] std::string operandText() const;

    std::map<Product, std::int64_t, HigherDegree> terms_;
};

}  // namespace clcheck::init
