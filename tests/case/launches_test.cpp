#include "case_folder.hpp"

namespace clcheck {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Repeats = CaseFolder;

std::vector<std::string> launchesOf(const Variant& variant) {
    std::vector<std::string> launches;
    launches.reserve(variant.launches.size());
    for (const LaunchSpec& launch : variant.launches) {
        launches.push_back(launch.kernel + formatShape(launch.global) + formatShape(launch.local));
    }
    return launches;
}

constexpr const char* nestedGroups = R"toml(params.rounds = 2
[[launches]]
repeat = "rounds"
counter = "stage"
global = ["8 * (stage + 1)"]
[[launches.launches]]
kernel = "merge${stage}_${pass}"
repeat = "stage + 1"
counter = "pass"
[[launches.launches]]
kernel = "tidy"
global = [2, 2]
[[launches]]
kernel = "last")toml";

TEST_F(Repeats, GroupsNestAndPassOnTheirKeysAndCounters) {
    EXPECT_THAT(launchesOf(variantOf(nestedGroups)), ElementsAre("merge0_0[8][]", "tidy[2, 2][]", "merge1_0[16][]",
                                                                 "merge1_1[16][]", "tidy[2, 2][]", "last[4][]"));
    EXPECT_THAT(launchesOf(variantOf(nestedGroups, {.params = {{"rounds", "0"}}})), ElementsAre("last[4][]"));
}

TEST_F(Repeats, OverridesAndSavedCasesReachIntoGroups) {
    Overrides overrides{.params = {{"rounds", "1"}}};
    overrides.local = {2};
    const CaseFile file = caseWith(nestedGroups);
    const CaseFile saved(folder.path() / "saved.toml",
                         file.standaloneText(file.variants().front(), overrides, folder.path()));
    EXPECT_THAT(launchesOf(saved.instantiate(saved.variants().front())),
                ElementsAre("merge0_0[8][2]", "tidy[2, 2][]", "last[4][2]"));
}

TEST_F(Repeats, MistakesAreRefusedAtTheirLine) {
    const std::vector<std::pair<std::string, std::string>> mistakes{
        {"repeat = -1", "t.toml:4: repeat: must be at least 0"},
        {"repeat = 0", "nothing would run"},
        {"repeat = 1000000000000", "t.toml:4: repeat: with their repeats the launches are more than the limit of 4096"},
        {"repeat = 4096\nlaunches = [{ repeat = 2 }]", "more than the limit"},
        {"repeat = 4096\nlaunches = [{ repeat = 4096, launches = [{ repeat = 0 }] }]", "more than the limit"},
        {"counter = 'a b'", "t.toml:4: counter: expected a name"},
        {"counter = 't'\nlaunches = [{ counter = 't' }]", "t.toml:5: counter: 't' is already"},
        {"args = {}\nlaunches = [{}]", "t.toml:4: args: a group has none"},
        {"launches = []", "t.toml:4: launches: expected 1 to"}};
    for (const auto& mistake : mistakes) {
        EXPECT_THAT(refusalOf([&] { variantOf("[[launches]]\n" + mistake.first); }), HasSubstr(mistake.second));
    }
}

}  // namespace
}  // namespace clcheck
