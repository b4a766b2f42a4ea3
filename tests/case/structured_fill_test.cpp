#include <algorithm>
#include <set>

#include "case_folder.hpp"
#include "cases/read/make_recording.hpp"

namespace clcheck {
namespace {

class StructuredFills : public CaseFolder {
protected:
    /// The kernel takes the buffer `a` and nothing else, so the other entries state their types.
    template <typename T = int>
    std::vector<T> numbers(const std::string& entries, const Overrides& overrides = {}) {
        Variant variant = variantOf("[params]\nn = 50\n[args]\n" + entries, overrides);
        for (ArgumentSpec& argument : variant.arguments) {
            argument.isShared = true;
        }
        const ValueType pair{"Pair", {}, {{"key", {Scalar::Int}, 0}, {"at", {Scalar::Int}, 4}}, 8};
        const Parameter parameter{.name = "a", .kind = ParameterKind::Buffer, .type = pair};
        return valuesOf<T>(makeRecording(variant, {{"k", {parameter}}}, 1 << 20).buffers.at(0).contents.bytes);
    }

    std::set<int> distinct(const std::string& entries, const Overrides& overrides = {}) {
        const auto all = numbers(entries, overrides);
        return {all.begin(), all.end()};
    }
};

TEST_F(StructuredFills, SortedNumbersStaySortedAcrossLanesSeedsAndEdges) {
    const std::string entry = "a = { type = 'float2', shape = [9, 7], fill = 'sorted', range = [-3, 5] }";
    const auto plain = numbers<float>(entry);
    for (const Overrides& overrides : {Overrides{.seed = 2}, Overrides{.edges = true}}) {
        const auto other = numbers<float>(entry, overrides);
        EXPECT_TRUE(std::ranges::is_sorted(other));
        EXPECT_NE(other, plain);
    }
    EXPECT_TRUE(std::ranges::is_sorted(plain));
    EXPECT_THAT(plain, testing::Each(testing::FloatNear(1, 4)));
    EXPECT_EQ(numbers<float>(entry, {.edges = true}).back(), 5);
}

TEST_F(StructuredFills, IndicesCoverTheDataOfTheirBuffer) {
    using testing::ElementsAre;
    const std::string a = "a = { type = 'int', shape = 300, fill = { indices_of = 'x' } }\n";
    const std::string x = "x = { type = 'float4', shape = 'n' }";
    EXPECT_THAT(distinct(a + x, {.params = {{"n", "3"}}}), ElementsAre(0, 1, 2));
    EXPECT_THAT(distinct(a + x, {.params = {{"n", "1"}}, .edges = true}), ElementsAre(0));
    EXPECT_THAT(distinct(a + x, {.edges = true}), ElementsAre(0, 1, 48, 49));
    EXPECT_THAT(distinct(a + "x = { type = 'int', values = [7, 7] }"), ElementsAre(0, 1));
    EXPECT_THAT(distinct(a + "x = { type = 'int', shape = [2, 2], pitch = 5 }"), ElementsAre(0, 1, 5, 6));
    EXPECT_THAT(distinct(a + "x = { buffer = 'y', offset = 6 }\ny = { type = 'int', shape = 8 }"), ElementsAre(0, 1));
    EXPECT_THAT(distinct(a + "x = { type = 'int', shape = 2, fill = { indices_of = 'a' } }"), ElementsAre(0, 1));
    EXPECT_THAT(distinct("a = { type = 'int', shape = 99, fill = { indices_of = 'x' }, range = [47, 60] }\n" + x),
                ElementsAre(47, 48, 49));
    EXPECT_THAT(numbers("a = { type = 'int', shape = 4, values = [0, 0, 0, 0], refill = { fill = { indices_of = 'x', "
                        "sorted = true } } }\n" +
                            x,
                        {.refill = true}),
                ElementsAre(0, testing::_, testing::_, 49));
}

TEST_F(StructuredFills, OffsetsSpanTheirBufferAndLeaveARowEmpty) {
    for (std::uint64_t seed = 0; seed < 40; ++seed) {
        const std::size_t count = 2 + seed % 10;
        const auto offsets =
            numbers("a = { type = 'int', fill = { offsets_into = 'x' }, shape = " + std::to_string(count) +
                        " }\nx = { type = 'int', shape = 'n' }",
                    {.seed = seed, .edges = seed >= 20});
        EXPECT_EQ(offsets.front(), 0);
        EXPECT_EQ(offsets.back(), 50);
        EXPECT_TRUE(std::ranges::is_sorted(offsets));
        EXPECT_TRUE(count < 4 || std::ranges::adjacent_find(offsets) != offsets.end());
    }
}

TEST_F(StructuredFills, EachFieldHasItsOwn) {
    EXPECT_THAT(numbers("a = { shape = 2, fields = { key = { fill = 7 }, at = { fill = { offsets_into = 'a' } } } }"),
                testing::ElementsAre(7, 0, 7, 2));
}

TEST_F(StructuredFills, BadUsesAreExplained) {
    const std::pair<std::string, std::string> uses[] = {
        {"type = 'int', fill = { indices_of = 'valeus' }", "t.toml:6: a: [args] has no buffer 'valeus'; did you mean"},
        {"type = 'int', fill = { indices_of = 'count' }", "'count' is no buffer"},
        {"type = 'float', fill = { indices_of = 'values' }", "need an integer type, not `float`"},
        {"type = 'uchar', fill = { offsets_into = 'values' }", "go up to 256, which `uchar` cannot hold"},
        {"type = 'char', fill = { indices_of = 'values' }", "go up to 255, which `char` cannot hold"},
        {"type = 'int', fill = { indices_of = 'values' }, range = [256, 300]", "holds no index of 'values'"},
        {"type = 'int', fill = { offsets_into = 'values' }, range = [0, 3]", "take no range"},
        {"type = 'int', fill = { offsets_into = 'padded' }", "'padded' has a pitch"},
        {"type = 'int', fill = { offsets_into = 'values', indices_of = 'values' }", "here are both"},
        {"type = 'int', fill = { index_of = 'values' }", "indices_of"},
        {"type = 'int', fill = { indices_of = 'back' }", "back: the buffer needs a size"}};
    for (const auto& use : uses) {
        EXPECT_THAT(refusalOf([&] {
                        numbers("a = { shape = 9, " + use.first + " }\nvalues = { shape = 256 }\ncount = 3\n" +
                                "padded = { shape = [2, 2], pitch = 3 }\nback = { fill = { indices_of = 'a' } }");
                    }),
                    testing::HasSubstr(use.second));
    }
}

}  // namespace
}  // namespace clcheck
