#include <gtest/gtest.h>

#include <array>
#include <random>

#include "core/data/npy.hpp"
#include "fuzz_target.hpp"

namespace clcheck {
namespace {

std::string mutated(std::string text, std::mt19937& random) {
    const std::array<std::string, 12> tokens{
        "0", "-1", "9223372036854775807", "4294967296", "[]", "{}", "false", "nan", "'", "(", ",", "${"};
    for (unsigned edits = 1 + random() % 3; edits > 0 && text.size() > 1; --edits) {
        const std::size_t at = 1 + random() % (text.size() - 1);
        const unsigned sort = random() % 4;
        if (sort == 0) {
            text[at] = static_cast<char>(random());
        } else if (sort == 1) {
            text.erase(at, 1 + random() % 8);
        } else {
            const std::size_t digit = std::min(text.find_first_of("0123456789", at), text.size() - 1);
            text.replace(sort == 2 ? at : digit, 1, tokens[random() % tokens.size()]);
        }
    }
    return text;
}

TEST(Mutation, DamagedInputIsAcceptedOrRefusedWithAnError) {
    const std::array<std::string, 5> samples{encodeNpy({{Scalar::Short, 2}, {2, 3}, std::vector<std::byte>(24)}),
                                             "P6 2 1 # c\n255\nabcdef", "P2 2 2 999 1 2 3 4",
                                             "(round_up(n, 8) - 3) * min(2, 7 % 4) / 1",
                                             R"(source = 'k.cl'
options = '-DT=${t}'
global = ['n', 2]
matrix = { t = [1, 2] }
params = { n = { value = 4, range = [1, 8], multiple_of = 2 }, m = 'n * 2' }
[args]
a = { shape = [2, 'n'], pitch = 5, range = [0, 9], role = 'inout', expected = 1, tolerance = { ulp = 1 } }
b = { values = [{ x = 1, y = [2, 3] }], written = 'k.cl' }
c = { value = [1, 2, 3] }
[variants.v]
expect = [{ kind = 'race', line = 3 }]
launches = [{ local = [2, 1], args = { a = { buffer = 'a', offset = 1, size = 2 } } }])"};
    std::mt19937 random(1);
    for (const auto& sample : samples) {
        ASSERT_TRUE(parseAnyInput(sample)) << sample;
        int refused = 0;
        for (int round = 0; round < 4000; ++round) {
            const std::string input = mutated(sample, random);
            ASSERT_NO_THROW(refused += parseAnyInput(input) ? 0 : 1) << input;
        }
        EXPECT_GT(refused, 0);
        EXPECT_LT(refused, 4000);
    }
}

}  // namespace
}  // namespace clcheck
