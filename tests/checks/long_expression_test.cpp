// Compilers take 256 levels of parentheses, and generated kernels have longer chains than that.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "driver/probes/device_traits.hpp"
#include "driver/probes/instrumenter.hpp"
#include "driver/probes/typical_traits.hpp"
#include "tests/checks/test_kernel.hpp"

namespace clcheck::test {
namespace {

std::string repeated(const std::string& text, int count) {
    std::string all;
    for (int index = 0; index < count; ++index) {
        all += text;
    }
    return all;
}

std::string kernelAround(const std::string& expression) {
    return "int next(int x) { return x + 1; } int tick(int *count) { return (*count)++; }\n"
           "kernel void run(global const int *in, global int *out) {\n"
           "int x = in[0], y = in[1], count = 0; float f = x; int2 v = x;\nout[0] = " +
           expression + ";\nout[1] = count;\n}";
}

TEST(LongExpressions, AreNotNestedDeeply) {
    constexpr int terms = 3000;
    constexpr int levels = 120;
    std::vector<std::string> expressions{
        "(v" + repeated(" * v", terms) + ").x",
        "f" + repeated(" / f", terms),
        "*(in" + repeated(" + x", terms) + ")",
        "(" + repeated("count++, ", terms) + "x)",
        repeated("in[x] ? x + y : ", terms) + "x",
        repeated("(", levels) + "x" + repeated(" * y + 1) / y", levels),
        repeated("in[x] - (", levels) + "x" + repeated(")", levels),
        repeated("in[", levels) + "x" + repeated("]", levels),
        repeated("next(", levels) + "x" + repeated(")", levels),
        repeated("count += ", 300) + "x",
    };
    for (const char* operation : {" + in[x]", " % y", " << y", " && in[x]", " < y"}) {
        expressions.push_back("x" + repeated(operation, terms));
    }
    for (const std::string& expression : expressions) {
        const ProgramSource source{{.path = "test.cl", .text = kernelAround(expression)}};
        const CheckedSource checked =
            askInstrumenter({.source = source,
                             .device = typicalTraits(source),
                             .kernel = "run",
                             .specialization = {.arguments = {{.storage = 0}, {.storage = 1}}}})
                .checked;
        int depth = 0;
        int deepest = 0;
        for (const char character : checked.text) {
            depth += (character == '(' ? 1 : 0) - (character == ')' ? 1 : 0);
            deepest = std::max(deepest, depth);
        }
        EXPECT_EQ(checked.failure, "") << expression.substr(0, 40);
        EXPECT_LT(deepest, 128) << expression.substr(0, 40);
    }
}

TEST(LongExpressions, KeepTheirValueAndTheirChecks) {
    TestKernel kernel(
        kernelAround("x" + repeated(" + y * next(tick(&count) & 1) - x", 20) + "\n+ in[y]" + repeated(" + x", 260)));
    const BufferArgument out = kernel.buffer(std::vector<cl_int>(2));
    const auto findings = kernel.runChecked({kernel.buffer(std::vector<cl_int>{1, 2}), out}, flatRange(1, 1)).findings;
    EXPECT_THAT(listed(findings), testing::StartsWith("5: error: out-of-bounds"));
    EXPECT_EQ(findings.size(), 1U);
    EXPECT_THAT(kernel.contents<cl_int>(out.buffer), testing::ElementsAre(1 + 60 - 20 + 260, 20));
}

}  // namespace
}  // namespace clcheck::test
