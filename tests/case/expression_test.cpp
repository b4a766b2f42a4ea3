#include "cases/read/expression.hpp"

#include "case_folder.hpp"

namespace clcheck {
namespace {

std::int64_t evaluated(const std::string& text) {
    return evaluateExpression(text, [](const std::string& name) { return name == "n" ? 21 : 4; });
}

TEST(Expression, FollowsTheRulesOfC) {
    const std::vector<std::pair<std::string, std::int64_t>> examples{{"2 + 3 * 4", 14},
                                                                     {"(2 + 3) * 4", 20},
                                                                     {"10 - 3 - 2", 5},
                                                                     {"100 / 10 / 5", 2},
                                                                     {"-7 / 2", -3},
                                                                     {"-7 % 4", -3},
                                                                     {" n*-2 ", -42},
                                                                     {"0x10 + 010", 26},
                                                                     {"round_up(n, 8)", 24},
                                                                     {"round_up(16, 8)", 16},
                                                                     {"round_up(-5, 4)", -4},
                                                                     {"min(n, four, 9)", 4},
                                                                     {"max(1, min(n, 30))", 21},
                                                                     {"(-9223372036854775807 - 1) % -1", 0}};
    for (const auto& example : examples) {
        EXPECT_EQ(evaluated(example.first), example.second) << example.first;
    }
}

TEST(Expression, NamesWhatIsWrong) {
    const std::vector<std::pair<std::string, std::string>> examples{
        {"", "a number or a name is missing"},
        {"n +", "missing at the end"},
        {"(n", "')' is missing"},
        {"n << 2", "expected an operator"},
        {"n / 0", "division by zero"},
        {"0.5", "only integers"},
        {"12ab", "'12ab' is not a 64-bit integer"},
        {"4294967296 * 4294967296", "does not fit in 64 bits"},
        {"(-9223372036854775807 - 1) / -1", "does not fit in 64 bits"},
        {"roundup(n, 4)", "did you mean 'round_up'?"},
        {"round_up(n, 0)", "positive multiple"},
        {"min(n)", "takes two arguments"},
        {std::string(100000, '('), "deeper than the limit of 32"},
        {std::string(100000, '-'), "deeper than the limit of 32"}};
    for (const auto& example : examples) {
        EXPECT_THAT(refusalOf([&] { evaluated(example.first); }), testing::HasSubstr(example.second));
    }
}

}  // namespace
}  // namespace clcheck
