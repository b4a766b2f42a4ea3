#include "core/support/shell_word.hpp"

#include <gmock/gmock.h>

#include "core/process/process.hpp"

namespace clcheck {
namespace {

TEST(ShellWord, ComesBackFromAShellAndIsOneLineOfPlainText) {
    for (const std::string text :
         {"a.toml", "", "my case", "it's \"$HOME\" `x` \\n", "-c\nif a:\n\tprint('100%s\\n')", "caf\xE9", "\0011"}) {
        const std::string word = shellWord(text);
        EXPECT_THAT(word, testing::MatchesRegex("[ -~]+"));
        EXPECT_EQ(runProcess({"/bin/sh", "-c", "printf '[%s]' " + word}).output, "[" + text + "]");
    }
    EXPECT_EQ(shellWord("café"), "'café'");
    EXPECT_EQ(shellPath("-a b"), "'./-a b'");
}

}  // namespace
}  // namespace clcheck
