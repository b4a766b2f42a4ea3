#include "core/support/build_options.hpp"

#include <gmock/gmock.h>

namespace clcheck {
namespace {

using testing::ElementsAre;

std::vector<std::string> optionWords(std::string_view options) {
    std::vector<std::string> words;
    for (const BuildOption& option : splitBuildOptions(options)) {
        words.push_back(option.flag + option.value);
    }
    return words;
}

TEST(BuildOptions, AValueMayStandApart) {
    EXPECT_THAT(optionWords(" -D A=1\t-DB\n-I  dir -w "), ElementsAre("-DA=1", "-DB", "-Idir", "-w"));
}

TEST(BuildOptions, DoubleQuotesGroup) {
    EXPECT_THAT(optionWords(R"(-DA="unsigned int" -D "B=1 + 2" -I"a b" -I a\ b -DC="\"x y\"")"),
                ElementsAre("-DA=unsigned int", "-DB=1 + 2", "-Ia b", "-Ia b", R"(-DC="x y")"));
}

TEST(BuildOptions, CharacterLiteralsStay) {
    EXPECT_THAT(optionWords(R"(-DA='0' -D B='\n' -DC='\'' -DD='"' -DE=' ' -DF='\\' -w)"),
                ElementsAre("-DA='0'", R"(-DB='\n')", R"(-DC='\'')", R"(-DD='"')", "-DE=' '", R"(-DF='\\')", "-w"));
}

TEST(BuildOptions, AFolderMayHoldAnApostrophe) {
    EXPECT_THAT(optionWords("-I /it's -I/it's/more"), ElementsAre("-I/it's", "-I/it's/more"));
}

TEST(BuildOptions, UnfinishedOptionsEndWithTheText) {
    EXPECT_THAT(optionWords(R"(-DA=' -DB="x y)"), ElementsAre("-DA='", "-DB=x y"));
    EXPECT_THAT(optionWords(R"(-DA=\)"), ElementsAre(R"(-DA=\)"));
    EXPECT_THAT(optionWords("-I"), ElementsAre("-I"));
}

TEST(BuildOptions, TheLastVersionCounts) {
    EXPECT_EQ(languageOption(R"(-cl-std=CL1.1 -cl-std=CL3.0 -DTEXT="a -cl-std=CL2.0")"), "-cl-std=CL3.0");
}

TEST(BuildOptions, OnlyIncludeFoldersAreReplaced) {
    const auto underBase = [](const std::filesystem::path& folder) { return "/base" / folder; };
    EXPECT_EQ(replaceIncludeFolders(R"( -Ia -DTEXT="b -Ic"  -I "d e" -I /f -w)", underBase),
              R"(-I /base/a -DTEXT="b -Ic" -I "/base/d e" -I /f -w)");
}

}  // namespace
}  // namespace clcheck
