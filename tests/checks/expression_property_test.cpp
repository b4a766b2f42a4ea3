// Random integer expressions and accesses. The checked kernel's output and findings are compared with an evaluation
// on the host, in 128-bit arithmetic, that shares no code with the instrumenter.

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <functional>
#include <numeric>
#include <random>
#include <set>

#include "tests/checks/test_kernel.hpp"

namespace clcheck::test {
namespace {

__extension__ using Exact = __int128;

constexpr std::size_t workItems = 64;
constexpr std::size_t statements = 40;
constexpr int tableSize = 11;

struct IntegerType {
    const char* name;
    int bits;
    bool isSigned;

    [[nodiscard]] Exact wrapped(Exact value) const {
        const Exact low = value & ((Exact{1} << bits) - 1);
        return isSigned && (low >> (bits - 1)) != 0 ? low - (Exact{1} << bits) : low;
    }
};

constexpr std::array<IntegerType, 8> integerTypes{{{"char", 8, true},
                                                   {"uchar", 8, false},
                                                   {"short", 16, true},
                                                   {"ushort", 16, false},
                                                   {"int", 32, true},
                                                   {"uint", 32, false},
                                                   {"long", 64, true},
                                                   {"ulong", 64, false}}};
constexpr IntegerType intType = integerTypes[4];

/// One work-item's inputs, and the errors that it has met in the current statement.
struct Evaluation {
    std::array<Exact, integerTypes.size()> inputs{};
    std::set<Kind> errors;
};

struct Expression {
    std::string text;
    IntegerType type;
    std::function<Exact(Evaluation&)> evaluate;
};

IntegerType commonType(IntegerType left, IntegerType right) {
    left = left.bits < 32 ? intType : left;
    right = right.bits < 32 ? intType : right;
    return left.bits != right.bits ? (left.bits > right.bits ? left : right) : (left.isSigned ? right : left);
}

Exact applied(char operation, Exact left, Exact right, IntegerType type, Evaluation& run) {
    const bool divides = operation == '/' || operation == '%';
    if (divides && !type.isSigned && (left < 0 || right < 0)) {
        run.errors.insert(Kind::Signedness);
    }
    left = type.wrapped(left);
    right = type.wrapped(right);
    if (divides && right == 0) {
        run.errors.insert(Kind::DivisionByZero);
        return 0;
    }
    Exact result = 0;
    if (operation == '*') {
        // Only two ulongs can exceed 127 bits, and their low bits are still right.
        __builtin_mul_overflow(left, right, &result);
    } else if (divides) {
        result = left / right;
    } else {
        result = operation == '+'   ? left + right
                 : operation == '-' ? left - right
                 : operation == '&' ? left & right
                                    : left ^ right;
    }
    if (type.isSigned && type.wrapped(result) != result) {
        run.errors.insert(Kind::Overflow);
    }
    return operation == '%' ? left % right : type.wrapped(result);
}

class Generator {
public:
    explicit Generator(unsigned seed) : random_(seed) {}

    Expression expression(int depth) {
        const std::size_t choice = below(depth == 0 ? 1 : 10);
        if (choice == 0) {
            const std::size_t index = below(integerTypes.size());
            return {fmt::format("v{}", index), integerTypes[index], [=](Evaluation& run) { return run.inputs[index]; }};
        }
        const Expression left = expression(depth - 1);
        if (choice == 1) {
            const IntegerType type = integerTypes[below(integerTypes.size())];
            return {fmt::format("({}){}", type.name, left.text), type,
                    [=](Evaluation& run) { return type.wrapped(left.evaluate(run)); }};
        }
        if (choice == 2) {
            return lookUp(combined('%', left, constant(tableSize + static_cast<int>(below(2)))));
        }
        return combined("+-*/%&^"[below(7)], left,
                        choice < 5 ? constant(1 + static_cast<int>(below(70000))) : expression(depth - 1));
    }

    Exact input(IntegerType type) {
        const std::array<Exact, 4> near{0, 0, Exact{1} << (type.bits - 1), static_cast<Exact>(random_() >> below(64))};
        return type.wrapped(near[below(near.size())] + static_cast<Exact>(below(5)) - 2);
    }

private:
    std::size_t below(std::size_t limit) { return random_() % limit; }

    static Expression constant(int value) {
        return {std::to_string(value), intType, [=](Evaluation&) { return Exact{value}; }};
    }

    static Expression combined(char operation, const Expression& left, const Expression& right) {
        const IntegerType type = commonType(left.type, right.type);
        return {fmt::format("({} {} {})", left.text, operation, right.text), type, [=](Evaluation& run) {
                    return applied(operation, left.evaluate(run), right.evaluate(run), type, run);
                }};
    }

    /// Element i of the table is 100 + i.
    static Expression lookUp(const Expression& index) {
        return {fmt::format("table[{}]", index.text), intType, [=](Evaluation& run) {
                    const Exact at = index.evaluate(run);
                    if (at < 0 || at >= tableSize) {
                        run.errors.insert(Kind::OutOfBounds);
                        return Exact{0};
                    }
                    return 100 + at;
                }};
    }

    std::mt19937_64 random_;
};

constexpr unsigned firstStatementLine = 3;

std::string kernelText(const std::vector<Expression>& expressions) {
    std::string text =
        "kernel void test(global const long *in, global const int *table, global long *out) {\nsize_t g = "
        "get_global_id(0);";
    for (std::size_t index = 0; index < integerTypes.size(); ++index) {
        text += fmt::format(" {0} v{1} = ({0})in[g * 8 + {1}];", integerTypes[index].name, index);
    }
    for (std::size_t index = 0; index < expressions.size(); ++index) {
        text += fmt::format("\nout[g * {} + {}] = (long){};", statements, index, expressions[index].text);
    }
    return text + "\n}\n";
}

class RandomExpressions : public testing::TestWithParam<unsigned> {};

TEST_P(RandomExpressions, AgreeWithTheHost) {
    Generator generator(GetParam());
    std::vector<Expression> expressions;
    while (expressions.size() < statements) {
        expressions.push_back(generator.expression(3));
    }
    std::vector<cl_long> inputs;
    std::vector<cl_long> expectedOutput;
    std::set<std::pair<unsigned, std::string_view>> expectedErrors;
    for (std::size_t item = 0; item < workItems; ++item) {
        Evaluation run;
        for (std::size_t index = 0; index < integerTypes.size(); ++index) {
            run.inputs[index] = generator.input(integerTypes[index]);
            inputs.push_back(static_cast<cl_long>(run.inputs[index]));
        }
        for (unsigned line = firstStatementLine; const Expression& expression : expressions) {
            expectedOutput.push_back(static_cast<cl_long>(expression.evaluate(run)));
            for (const Kind kind : std::exchange(run.errors, {})) {
                expectedErrors.emplace(line, nameOf(kind));
            }
            ++line;
        }
    }

    const std::string text = kernelText(expressions);
    TestKernel kernel(text);
    std::vector<cl_int> table(tableSize);
    std::iota(table.begin(), table.end(), 100);
    const BufferArgument output = kernel.unwrittenBuffer(expectedOutput.size() * sizeof(cl_long));
    const auto findings =
        kernel.runChecked({kernel.buffer(inputs), kernel.buffer(table), output}, flatRange(workItems, 16)).findings;
    std::set<std::pair<unsigned, std::string_view>> errors;
    for (const Finding& finding : findings) {
        if (finding.severity == Severity::Error || finding.kind == Kind::Unchecked) {
            errors.emplace(finding.location.line, nameOf(finding.kind));
        }
    }
    EXPECT_GT(expectedErrors.size(), 10U);
    EXPECT_EQ(errors, expectedErrors) << text << listed(findings);
    EXPECT_EQ(kernel.contents<cl_long>(output.buffer), expectedOutput) << text;
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomExpressions, testing::Values(1, 2, 3));

}  // namespace
}  // namespace clcheck::test
