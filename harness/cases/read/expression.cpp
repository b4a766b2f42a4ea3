#include "cases/read/expression.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

#include "core/data/limits.hpp"
#include "core/support/error.hpp"
#include "core/support/nearest_name.hpp"

namespace clcheck {
namespace {

bool isDecimalDigit(char letter) {
    return letter >= '0' && letter <= '9';
}

bool isWordLetter(char letter) {
    return isDecimalDigit(letter) || letter == '_' || (letter >= 'a' && letter <= 'z') ||
           (letter >= 'A' && letter <= 'Z');
}

class ExpressionParser {
public:
    ExpressionParser(std::string_view text, const NameLookup& lookUp) : text_(text), rest_(text), lookUp_(lookUp) {}

    std::int64_t whole() {
        const std::int64_t value = disjunction();
        if (!rest_.empty()) {
            failExpecting(rest_.front() == '=' ? "'==', with two signs," : "an operator (+ - * / %)");
        }
        return value;
    }

    double shortfall() { return whole() != 0 ? 0 : gap_; }

private:
    bool takeSign(std::string_view sign) {
        take("");
        const bool isThere = rest_.starts_with(sign);
        rest_.remove_prefix(isThere ? sign.size() : 0);
        return isThere;
    }

    /// As in C, what `left` has settled cannot fail. It is still read, and its names must exist.
    std::int64_t unlessSettled(bool isSettled, std::int64_t (ExpressionParser::*side)()) {
        const bool before = std::exchange(isSettled_, isSettled_ || isSettled);
        const std::int64_t value = (this->*side)();
        isSettled_ = before;
        return value;
    }

    std::int64_t disjunction() {
        std::int64_t value = conjunction();
        while (takeSign("||")) {
            const double gap = gap_;
            const bool right = unlessSettled(value != 0, &ExpressionParser::conjunction) != 0;
            value = value != 0 || right ? 1 : 0;
            gap_ = std::min(gap, gap_);
        }
        return value;
    }

    std::int64_t conjunction() {
        std::int64_t value = comparison();
        while (takeSign("&&")) {
            const double gap = value == 0 ? gap_ : 0;
            const bool right = unlessSettled(value == 0, &ExpressionParser::comparison) != 0;
            value = value != 0 && right ? 1 : 0;
            gap_ = gap + (right ? 0 : gap_);
        }
        return value;
    }

    std::string_view takeRelation() {
        take("");
        if (rest_.starts_with("<<") || rest_.starts_with(">>")) {
            return {};
        }
        for (const std::string_view relation : {"==", "!=", "<=", ">=", "<", ">"}) {
            if (takeSign(relation)) {
                return relation;
            }
        }
        return {};
    }

    std::int64_t comparison() {
        gap_ = 1;
        const std::int64_t left = sum();
        const std::string_view relation = takeRelation();
        if (relation.empty()) {
            gap_ = std::max(gap_, 1.0);
            return left;
        }
        const std::int64_t right = sum();
        if (!takeRelation().empty()) {
            fail("comparisons cannot be chained; join them with &&,");
        }
        gap_ = 1 + std::abs(static_cast<double>(left) - static_cast<double>(right));
        const bool holds = left == right ? relation.ends_with('=') && relation != "!="
                                         : relation == "!=" || relation.starts_with(left < right ? '<' : '>');
        return holds ? 1 : 0;
    }

    [[noreturn]] void fail(const std::string& cause) const {
        throw Error(fmt::format("{} in \"{}\"", cause, text_.substr(0, 200)));
    }

    [[noreturn]] void failExpecting(std::string_view wanted) const {
        fail(rest_.empty() ? fmt::format("{} is missing at the end", wanted)
                           : fmt::format("expected {} before '{}'", wanted, rest_.substr(0, 20)));
    }

    /// Takes the next character if it is one of `choices`, and gives 0 if not.
    char take(std::string_view choices) {
        rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
        if (rest_.empty() || choices.find(rest_.front()) == std::string_view::npos) {
            return 0;
        }
        const char taken = rest_.front();
        rest_.remove_prefix(1);
        return taken;
    }

    [[nodiscard]] std::int64_t apply(char operation, std::int64_t left, std::int64_t right) const {
        std::int64_t result = 0;
        bool overflows = false;
        if (isSettled_ && right == 0 && (operation == '/' || operation == '%')) {
            return 0;
        }
        if (operation == '+') {
            overflows = __builtin_add_overflow(left, right, &result);
        } else if (operation == '-') {
            overflows = __builtin_sub_overflow(left, right, &result);
        } else if (operation == '*') {
            overflows = __builtin_mul_overflow(left, right, &result);
        } else if (right == 0) {
            fail("division by zero");
        } else if (right == -1) {
            return operation == '/' ? apply('-', 0, left) : 0;
        } else {
            result = operation == '/' ? left / right : left % right;
        }
        if (overflows && !isSettled_) {
            fail("the result does not fit in 64 bits");
        }
        return result;
    }

    std::int64_t sum() {
        std::int64_t value = product();
        while (const char operation = take("+-")) {
            value = apply(operation, value, product());
        }
        return value;
    }

    std::int64_t product() {
        std::int64_t value = nestedOperand();
        while (const char operation = take("*/%")) {
            value = apply(operation, value, nestedOperand());
        }
        return value;
    }

    std::int64_t nestedOperand() {
        if (depth_++ > limits::nesting) {
            fail(fmt::format("nesting is deeper than the limit of {}", limits::nesting));
        }
        const std::int64_t value = operand();
        --depth_;
        return value;
    }

    std::int64_t operand() {
        if (const char sign = take("+-")) {
            return apply(sign, 0, nestedOperand());
        }
        if (take("!") != 0) {
            const bool holds = nestedOperand() == 0;
            gap_ = 1;
            return holds ? 1 : 0;
        }
        if (take("(") != 0) {
            const std::int64_t value = disjunction();
            closeParenthesis();
            return value;
        }
        const std::string word(rest_.begin(), std::find_if_not(rest_.begin(), rest_.end(), isWordLetter));
        if (word.empty()) {
            failExpecting("a number or a name");
        }
        rest_.remove_prefix(word.size());
        if (isDecimalDigit(word.front())) {
            return integer(word);
        }
        return take("(") != 0 ? call(word) : lookUp_(word);
    }

    void closeParenthesis() {
        if (take(")") == 0) {
            failExpecting("')'");
        }
    }

    [[nodiscard]] std::int64_t integer(std::string_view word) const {
        if (rest_.starts_with('.')) {
            fail("an expression holds only integers, and a float stands without quotes,");
        }
        const bool isHexadecimal = word.starts_with("0x") || word.starts_with("0X");
        std::int64_t value = 0;
        const auto [end, failure] =
            std::from_chars(word.begin() + (isHexadecimal ? 2 : 0), word.end(), value, isHexadecimal ? 16 : 10);
        if (failure != std::errc{} || end != word.end()) {
            fail(fmt::format("'{}' is not a 64-bit integer", word.substr(0, 40)));
        }
        return value;
    }

    std::int64_t call(const std::string& function) {
        const std::vector<std::string> functions{"round_up", "min", "max"};
        if (std::find(functions.begin(), functions.end(), function) == functions.end()) {
            throw Error(fmt::format("there is no function '{}'; {}", function, suggestName(function, functions)));
        }
        std::vector<std::int64_t> values{sum()};
        while (take(",") != 0) {
            values.push_back(sum());
        }
        closeParenthesis();
        if (values.size() < 2 || (function == "round_up" && values.size() > 2)) {
            fail(fmt::format("{} takes two arguments", function));
        }
        if (function == "round_up") {
            return roundUp(values[0], values[1]);
        }
        const auto [least, most] = std::minmax_element(values.begin(), values.end());
        return function == "min" ? *least : *most;
    }

    [[nodiscard]] std::int64_t roundUp(std::int64_t value, std::int64_t multiple) const {
        if (multiple <= 0 && isSettled_) {
            return 0;
        }
        if (multiple <= 0) {
            fail(fmt::format("round_up needs a positive multiple, not {},", multiple));
        }
        const std::int64_t excess = value % multiple;
        return excess > 0 ? apply('+', value, multiple - excess) : value - excess;
    }

    std::string_view text_;
    std::string_view rest_;
    const NameLookup& lookUp_;
    std::size_t depth_ = 0;
    bool isSettled_ = false;
    double gap_ = 1;  ///< The shortfall of the last condition, if it does not hold.
};

}  // namespace

std::int64_t evaluateExpression(std::string_view text, const NameLookup& lookUp) {
    return ExpressionParser(text, lookUp).whole();
}

double shortfallOf(std::string_view condition, const NameLookup& lookUp) {
    return ExpressionParser(condition, lookUp).shortfall();
}

bool isIdentifier(std::string_view text) {
    return !text.empty() && !isDecimalDigit(text.front()) && std::all_of(text.begin(), text.end(), isWordLetter);
}

}  // namespace clcheck
