#include "tools/init/indices/size.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <numeric>

#include "cases/read/expression.hpp"
#include "core/support/error.hpp"

namespace clcheck::init {
namespace {

std::int64_t boundedCoefficient(__int128_t value) {
    constexpr std::int64_t largest = std::int64_t{1} << 48;
    return value > largest || value < -largest ? throw Error("a size is too large") : static_cast<std::int64_t>(value);
}

}  // namespace

bool Size::HigherDegree::operator()(const Product& one, const Product& other) const {
    return one.size() != other.size()
               ? one.size() > other.size()
               : std::lexicographical_compare(one.begin(), one.end(), other.begin(), other.end());
}

Size::Size(std::int64_t number) : Size({}, number) {}

Size::Size(const Product& product, std::int64_t coefficient) {
    if (coefficient != 0) {
        terms_[product] = boundedCoefficient(coefficient);
    }
}

Size Size::named(const std::string& name) {
    return {{Factor{name}}, 1};
}

Size Size::quotient(const Size& dividend, const Size& divisor, bool roundsUp) {
    if (divisor == 0) {
        throw Error("a size is divided by 0");
    }
    if (const auto whole = dividend.over(divisor)) {
        return *whole;
    }
    if (dividend.number() && divisor.number()) {
        return (*dividend.number() + (roundsUp ? *divisor.number() - 1 : 0)) / *divisor.number();
    }
    if (const auto* inner = dividend.asQuotient();
        inner != nullptr && dividend.terms_.begin()->first.begin()->roundsUp == roundsUp) {
        return quotient(inner->first, inner->second * divisor, roundsUp);
    }
    const std::string above =
        roundsUp ? fmt::format("round_up({}, {})", dividend.text(), divisor.text()) : dividend.operandText();
    return {{Factor{fmt::format("({} / {})", above, divisor.operandText()),
                    std::make_shared<const std::pair<Size, Size>>(dividend, divisor), roundsUp}},
            1};
}

Size Size::extreme(const std::string& function, const Size& one, const Size& other) {
    if (const auto excess = (one - other).number()) {
        return (*excess > 0) == (function == "max") ? one : other;
    }
    return {{Factor{fmt::format("{}({}, {})", function, one.text(), other.text())}}, 1};
}

Size Size::commonFactor(const Size& one, const Size& other) {
    std::optional<Product> shared;
    std::int64_t number = 0;
    for (const Size* size : {&one, &other}) {
        for (const auto& [product, coefficient] : size->terms_) {
            const Product& before = shared ? *shared : product;
            Product both;
            std::set_intersection(before.begin(), before.end(), product.begin(), product.end(),
                                  std::inserter(both, both.end()));
            shared = std::move(both);
            number = std::gcd(number, coefficient);
        }
    }
    return {shared.value_or(Product{}), number};
}

Size Size::operator+(const Size& other) const {
    constexpr std::size_t mostSummands = 64;
    Size sum = *this;
    for (const auto& [product, coefficient] : other.terms_) {
        std::int64_t& own = sum.terms_[product];
        own = boundedCoefficient(own + coefficient);
        if (own == 0) {
            sum.terms_.erase(product);
        }
    }
    return sum.terms_.size() > mostSummands ? throw Error("a size is too long") : sum;
}

Size Size::operator*(const Size& other) const {
    Size result;
    for (const auto& [left, leftCoefficient] : terms_) {
        for (const auto& [right, rightCoefficient] : other.terms_) {
            Product product = left;
            product.insert(right.begin(), right.end());
            result =
                result + Size(product, boundedCoefficient(static_cast<__int128_t>(leftCoefficient) * rightCoefficient));
        }
    }
    return result;
}

std::pair<Size, Size> Size::split(const Size& divisor) const {
    Size whole;
    Size rest;
    Size left = *this;
    while (divisor != 0 && left != 0) {
        const auto [product, coefficient] = *left.terms_.begin();
        const auto& [leading, leadingCoefficient] = *divisor.terms_.begin();
        if (coefficient % leadingCoefficient != 0 ||
            !std::includes(product.begin(), product.end(), leading.begin(), leading.end())) {
            rest = rest + Size(product, coefficient);
            left.terms_.erase(left.terms_.begin());
            continue;
        }
        Product others;
        std::set_difference(product.begin(), product.end(), leading.begin(), leading.end(),
                            std::inserter(others, others.end()));
        const Size part(others, coefficient / leadingCoefficient);
        whole = whole + part;
        left = left - part * divisor;
    }
    return {whole, rest + left};
}

std::optional<Size> Size::over(const Size& divisor) const {
    const auto [whole, rest] = split(divisor);
    return rest == 0 ? std::optional(whole) : std::nullopt;
}

Size Size::cancelled() const {
    // `2 * (size / 2) + 1` is no `size + 1`.
    if (addend() == 1 && coefficient() == 2) {
        return *this;
    }
    Size result;
    for (const auto& [product, coefficient] : terms_) {
        Size summand(product, coefficient);
        for (const Factor& factor : product) {
            const auto others = factor.quotient ? summand.over({{factor}, 1}) : std::nullopt;
            if (others && factor.quotient->second.terms_.size() == 1) {
                const auto& [dividend, divisor] = *factor.quotient;
                const Size common = commonFactor(*others, divisor);
                summand = quotient(*others, common) * quotient(dividend, quotient(divisor, common), factor.roundsUp);
            }
        }
        result = result + summand;
    }
    return result;
}

std::optional<std::int64_t> Size::number() const {
    return terms_.empty() || terms_.begin()->first.empty() ? std::optional(addend()) : std::nullopt;
}

std::int64_t Size::addend() const {
    const auto found = terms_.find({});
    return found == terms_.end() ? 0 : found->second;
}

std::int64_t Size::coefficient() const {
    return terms_.empty() ? 0 : terms_.begin()->second;
}

std::vector<Size> Size::summands() const {
    std::vector<Size> all;
    all.reserve(terms_.size());
    for (const auto& [product, coefficient] : terms_) {
        all.push_back({product, coefficient});
    }
    return all;
}

std::string Size::name() const {
    const std::string own = text();
    return isIdentifier(own) ? own : "";
}

std::set<std::string> Size::names() const {
    std::set<std::string> found;
    std::string word;
    for (const char letter : text() + " ") {
        if (std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_') {
            word += letter;
        } else if (const std::string ended = std::exchange(word, {}); letter != '(' && isIdentifier(ended)) {
            found.insert(ended);
        }
    }
    return found;
}

const std::pair<Size, Size>* Size::asQuotient() const {
    const bool isOneFactor = isProduct() && coefficient() == 1 && terms_.begin()->first.size() == 1;
    return isOneFactor ? terms_.begin()->first.begin()->quotient.get() : nullptr;
}

std::string Size::operandText() const {
    return !name().empty() || number().value_or(-1) >= 0 ? text() : "(" + text() + ")";
}

std::string Size::text() const {
    std::string text;
    for (const bool isPositive : {true, false}) {
        for (const auto& [product, coefficient] : terms_) {
            if ((coefficient > 0) != isPositive) {
                continue;
            }
            std::vector<std::string> factors(std::abs(coefficient) != 1 || product.empty() ? 1 : 0,
                                             std::to_string(std::abs(coefficient)));
            std::ranges::transform(product, std::back_inserter(factors), &Factor::text);
            text += isPositive ? (text.empty() ? "" : " + ") : (text.empty() ? "0 - " : " - ");
            text += fmt::format("{}", fmt::join(factors, " * "));
        }
    }
    return asQuotient() != nullptr ? text.substr(1, text.size() - 2) : (text.empty() ? "0" : text);
}

std::int64_t Size::at(const Values& values) const try {
    constexpr std::int64_t typicalSize = 960;
    return evaluateExpression(text(), [&](const std::string& name) {
        const auto known = values.find(name);
        return known != values.end() ? known->second : typicalSize;
    });
} catch (const Error&) {
    return 0;
}

}  // namespace clcheck::init
