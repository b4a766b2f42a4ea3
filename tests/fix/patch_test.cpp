#include "tools/fix/patch/patch.hpp"

#include <gmock/gmock.h>

#include <random>

#include "core/process/process.hpp"
#include "core/support/error.hpp"
#include "core/support/files.hpp"
#include "tools/fix/patch/unified_diff.hpp"
#include "tools/fix/patch/user_files.hpp"

namespace clcheck::fix {
namespace {

Candidate replacing(std::size_t offset, std::size_t length, const std::string& text, const std::string& file = "k.cl") {
    return {.edits = {{file, offset, length, text}}, .message = "write " + text};
}

std::string randomText(std::mt19937& random, std::size_t length) {
    std::string text;
    while (text.size() < length) {
        text += "ab \n"[random() % 4];
    }
    return text;
}

TEST(Patch, EditsOfEditsAddUpToWhatGitMakesOfTheDiff) {
    const TemporaryDirectory folder;
    std::mt19937 random(1);
    for (int round = 0; round < 100; ++round) {
        const Files originals{{"k.cl", "x" + randomText(random, 90)}};
        Patch patch(originals);
        std::string text = originals.at("k.cl");
        for (int step = 0; step < 5; ++step) {
            const std::size_t offset = random() % text.size();
            const std::size_t length = std::min<std::size_t>(random() % 9, text.size() - offset);
            const std::string added = randomText(random, random() % 6) + "y";
            patch = patch.with({replacing(offset, length, added)});
            text.replace(offset, length, added);
            ASSERT_EQ(patch.files().at("k.cl"), text) << round;
        }
        writeFileAtomically(folder.path() / "k.cl", originals.at("k.cl"));
        const std::string diff = unifiedDiff("k.cl", originals.at("k.cl"), patch.editsOf("k.cl"));
        ASSERT_EQ(runProcess({"git", "-C", folder.path(), "apply"}, diff).status, 0) << diff;
        ASSERT_EQ(readFile(folder.path() / "k.cl"), text) << diff;
    }
}

TEST(Patch, NewLinesGetTheFilesLineEnds) {
    const Files originals{{"k.cl", "a;\r\nb;\r\n"}};
    EXPECT_EQ(Patch(originals).with({replacing(2, 0, "\nc;")}).files().at("k.cl"), "a;\r\nc;\r\nb;\r\n");
}

TEST(Patch, PlacesAreThoseOfTheOriginal) {
    const Files originals{{"k.cl", "a;\nb;\nc;\n"}};
    const Patch patch = Patch(originals).with({replacing(0, 0, "x;\ny;\n")}).with({replacing(12, 1, "d")});
    EXPECT_EQ(patch.describe().at(1).location, (Location{"k.cl", 3, 1, 1}));
    EXPECT_EQ(patch.original({"k.cl", 4}).line, 2U);
}

TEST(Patch, AnUncertainEditCanBeTakenBack) {
    const Files originals{{"k.cl", "a b c"}};
    Candidate certain = replacing(0, 1, "AA");
    certain.basis = Basis::Certain;
    const Patch patch = Patch(originals).with({certain}).with({replacing(3, 1, "BB")}).with({replacing(6, 1, "CC")});
    ASSERT_EQ(patch.uncertainSteps().size(), 2U);
    EXPECT_EQ(patch.without(patch.uncertainSteps().front()).files().at("k.cl"), "AA b CC");
}

TEST(Patch, AnEarlierEditCanBeExchangedForItsAlternative) {
    const Files originals{{"k.cl", "a b c"}};
    const Patch taken = Patch(originals).with({replacing(2, 1, "BB")});
    const Patch other = Patch(originals).with({replacing(0, 1, "AAA")});
    EXPECT_EQ(taken.with({replacing(5, 1, "C")}).exchanging(taken, other).value().files().at("k.cl"), "AAA b C");
    EXPECT_FALSE(taken.with({replacing(2, 1, "X")}).exchanging(taken, other));
    EXPECT_FALSE(taken.with({replacing(0, 1, "X")}).exchanging(taken, other));
}

TEST(Patch, ANumberIsWrittenAsItsTypeNeeds) {
    Candidate term = replacing(0, 1, "a + " + std::string(openNumber));
    term.numberKind = NumberKind::Float;
    EXPECT_EQ(withNumber(term, 2).edits[0].text, "a + 2.0f");
    EXPECT_EQ(withNumber(term, -0.1).edits[0].text, "a - 0.1f");
    term.numberKind = NumberKind::Integer;
    EXPECT_EQ(withNumber(term, 3).edits[0].text, "a + 3");
}

TEST(UserFiles, NothingIsWrittenOverAFileThatChangedMeanwhile) {
    const TemporaryDirectory folder;
    const Files originals{{"a.cl", "a"}, {"k.cl", "k"}};
    writeFileAtomically(folder.path() / "a.cl", "a");
    writeFileAtomically(folder.path() / "k.cl", "the user's new work");
    const Patch patch = Patch(originals).with({replacing(0, 1, "b", "a.cl"), replacing(0, 1, "l")});
    EXPECT_THROW(UserFiles(patch, originals, folder.path()).write(), Error);
    EXPECT_EQ(readFile(folder.path() / "a.cl"), "a");
    EXPECT_EQ(readFile(folder.path() / "k.cl"), "the user's new work");
}

TEST(UserFiles, LinksOwnerAndPermissionsStay) {
    namespace fs = std::filesystem;
    const TemporaryDirectory folder;
    const Files originals{{"k.cl", "long"}};
    const fs::perms permissions = fs::perms::owner_all | fs::perms::group_read;
    writeFileAtomically(folder.path() / "real.cl", "long");
    fs::permissions(folder.path() / "real.cl", permissions);
    fs::create_symlink("real.cl", folder.path() / "k.cl");
    fs::create_hard_link(folder.path() / "real.cl", folder.path() / "second.cl");
    UserFiles(Patch(originals).with({replacing(0, 4, "l")}), originals, folder.path()).write();
    // One file has one owner, and only root could give it another for the test.
    EXPECT_TRUE(fs::equivalent(folder.path() / "real.cl", folder.path() / "second.cl"));
    EXPECT_TRUE(fs::is_symlink(folder.path() / "k.cl"));
    EXPECT_EQ(readFile(folder.path() / "real.cl"), "l");
    EXPECT_EQ(fs::status(folder.path() / "real.cl").permissions(), permissions);
}

}  // namespace
}  // namespace clcheck::fix
