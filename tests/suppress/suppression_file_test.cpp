#include "diagnose/suppress/suppression_file.hpp"

#include <gmock/gmock.h>

#include "core/support/error.hpp"
#include "core/support/files.hpp"

namespace clcheck {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class SuppressionFile : public testing::Test {
protected:
    std::string errorOf(std::string_view text) {
        writeFileAtomically(file, text);
        try {
            readSuppressions({file});
        } catch (const Error& error) {
            return error.what();
        }
        return "accepted";
    }

    TemporaryDirectory folder;
    std::filesystem::path file = folder.path() / "known.toml";
};

TEST_F(SuppressionFile, ReadsAFileSavedOnWindows) {
    writeFileAtomically(file, "\xEF\xBB\xBF[[suppress]]\r\nkind = \"race\"\r\nline = 4\r\nreason = \"bénin\"\r\n");
    EXPECT_THAT(readSuppressions({file}), ElementsAre(Suppression{.kind = Kind::Race, .line = 4}));
}

TEST_F(SuppressionFile, NamesTheLineAndCauseOfAMistake) {
    EXPECT_THAT(errorOf("[[suppress]]\nkind = 'races'"), HasSubstr("known.toml:2: no kind is called 'races'"));
    EXPECT_THAT(errorOf("[[suppress]]\nkind = 'crash'"), HasSubstr(":2: 'crash' cannot be silenced"));
    EXPECT_THAT(errorOf("[[suppress]]\n\nkernal = 'a'"), HasSubstr(":3: unknown key 'kernal'"));
    EXPECT_THAT(errorOf("[[suppress]]\nline = '3'"), HasSubstr(":2: 'line' must be a whole number"));
    EXPECT_THAT(errorOf("[[suppress]]\nreason = 'x'"), HasSubstr(":1: this entry would silence everything"));
    EXPECT_THAT(errorOf("[suppress]\nkind = 'race'"), HasSubstr("starts with a line [[suppress]]"));
    EXPECT_THAT(errorOf("[[suppress]]\ncount = 2"), HasSubstr(":1: this entry would silence everything"));
    EXPECT_THAT(errorOf("[[suppress]]\ncode = 'a'\ncount = 0"), HasSubstr(":3: 'count' must be a whole number"));
    EXPECT_THAT(errorOf("[[suppress]]\nmacros = 'a'"), HasSubstr(":2: 'macros' must be a list"));
    EXPECT_THAT(errorOf("[[suppress]]\nseverity = 'bad'"), HasSubstr(":2: 'severity' must be"));
    EXPECT_THAT(errorOf("race blur 3"), HasSubstr("known.toml:1: "));
}

TEST_F(SuppressionFile, AppendingKeepsTheTextAndAddsNothingTwice) {
    const std::string byHand = "# on purpose\n[[suppress]]\nkind = 'race'";
    const Suppression old{.kind = Kind::Race};
    const Suppression added{.kind = Kind::Overflow, .kernel = "hash", .file = "a \"b\".h", .line = 12};
    writeFileAtomically(file, byHand);
    EXPECT_EQ(appendSuppressions(file, {old, added, added}), 1U);
    EXPECT_THAT(readFile(file), testing::StartsWith(byHand));
    EXPECT_THAT(readSuppressions({file}), ElementsAre(old, added));
}

TEST_F(SuppressionFile, KeepsEveryKeyAndItsLineEnds) {
    const Suppression whole{Kind::Race, "k",           "a.c", 3,       Severity::Warning, "f",  "t",
                            "n",        R"(p("\n");)", "p",   {"M a"}, {"t[0]", "t[0]"},  "b;", 2};
    writeFileAtomically(file, "# known\r\n");
    appendSuppressions(file, {whole, whole});
    EXPECT_THAT(readSuppressions({file, folder.path() / "." / "known.toml"}), ElementsAre(whole, whole));
    EXPECT_THAT(readFile(file), testing::Not(testing::ContainsRegex("[^\r]\n")));
}

TEST_F(SuppressionFile, AnotherKindOfFileIsNotOverwritten) {
    writeFileAtomically(file, "int main() {}");
    EXPECT_THROW(appendSuppressions(file, {{.kind = Kind::Race}}), Error);
    EXPECT_EQ(readFile(file), "int main() {}");
}

}  // namespace
}  // namespace clcheck
