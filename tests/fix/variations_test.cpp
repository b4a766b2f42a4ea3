#include "tools/fix/variations.hpp"

#include <gmock/gmock.h>

#include "core/support/files.hpp"

namespace clcheck::fix {
namespace {

/// Each as its setting, with a `!` where the value may have to agree with another.
std::vector<std::string> variationsOf(const std::string& tables, const std::vector<Overrides>& explored = {}) {
    const TemporaryDirectory folder;
    writeFileAtomically(folder.path() / "k.cl", "");
    const CaseFile file(folder.path() / "k.toml", "source = 'k.cl'\nglobal = [64]\n" + tables);
    std::vector<std::string> settings;
    for (const Variation& variation : listVariations({.file = file, .id = file.variants().front()}, {}, explored)) {
        settings.push_back(variation.input.asOptions().at(1) + (variation.isTied ? "!" : ""));
    }
    return settings;
}

TEST(Variations, ScalarsVectorsAndStructsKeepTheirSortOfValue) {
    EXPECT_THAT(variationsOf("[args]\ndt = { type = 'double', value = 0.4 }\nstep = 8\nat = [-5, -5]\n"
                             "box = { value = { low = { x = 0 } } }"),
                testing::ElementsAre("args.dt=0.25", "args.dt=0.55", "args.step=4", "args.step=16", "args.at=[-3, -7]",
                                     "args.at=[-7, -3]", "args.box=[{ low.x = 1 }]", "args.box=[{ low.x = 3 }]"));
}

TEST(Variations, AScalarThatAParamGivesChangesWithIt) {
    EXPECT_THAT(variationsOf("[params]\ngain = 5\nonly = { value = 7, choices = [7] }\n[args]\ngain = 'gain'"),
                testing::ElementsAre("gain=3", "gain=7"));
}

TEST(Variations, SizesAreTiedAndDataIsNot) {
    EXPECT_THAT(variationsOf("[args]\nn = 64\nrows = { values = [0, 6] }"),
                testing::ElementsAre("args.n=32!", "args.n=128!", "args.rows=[1, 8]", "args.rows=[3, 4]"));
}

TEST(Variations, ASortedTableStaysSorted) {
    EXPECT_THAT(variationsOf("[args]\nedges = { values = [5, 6, 7] }"),
                testing::ElementsAre("args.edges=[3, 5, 8]", "args.edges=[4, 7, 9]"));
}

TEST(Variations, ScalarsThatAreAlwaysEqualArePartedAndOthersLeftAlone) {
    EXPECT_THAT(variationsOf("[params]\nn = 5\n[args]\na = 'n'\nb = 'n'\nc = 'n + 1'", {{.params = {{"n", "9"}}}}),
                testing::ElementsAre("args.a=3!", "args.a=7!", "args.b=3!", "args.b=7!"));
}

}  // namespace
}  // namespace clcheck::fix
