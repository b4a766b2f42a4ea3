#include <gmock/gmock.h>

#include "cases/read/case_file.hpp"
#include "cases/read/expression.hpp"
#include "core/support/files.hpp"

namespace clcheck {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

std::int64_t seven(const std::string& /*name*/) {
    return 7;
}

TEST(Conditions, AreThoseOfC) {
    for (const char* holds :
         {"n == 7", "n != 8", "n <= 7 && n >= 7", "1 + 1 < n", "!(n > 7)", "0 && 0 || 1", "n == 7 || 1 / 0"}) {
        EXPECT_EQ(evaluateExpression(holds, seven), 1) << holds;
    }
    for (const char* fails : {"n < 7", "n > 7", "n != 7", "8 <= n", "(1 || 0) && 0", "n == 0 && 1 % 0 == 0", "!n"}) {
        EXPECT_EQ(evaluateExpression(fails, seven), 0) << fails;
    }
    EXPECT_THAT([] { evaluateExpression("1 < n < 3", seven); }, ThrowsMessage<Error>(HasSubstr("join them with &&")));
    EXPECT_THAT([] { evaluateExpression("n = 7", seven); }, ThrowsMessage<Error>(HasSubstr("'=='")));
    EXPECT_EQ(shortfallOf("n > 3", seven), 0);
    EXPECT_LT(shortfallOf("n == 9 || n == 100", seven), shortfallOf("n == 9 && n == 10", seven));
}

TEST(Constraints, RefuseASettingWithTheValuesAtFault) {
    const TemporaryDirectory folder;
    writeFileAtomically(folder.path() / "k.cl", "");
    const CaseFile file(folder.path() / "t.toml",
                        "source = 'k.cl'\nglobal = 'n - k'\nconstraints = ['k < n']\nparams = { n = 8, k = 2 }");
    const auto withK = [&](const char* value) {
        return file.instantiate(file.variants()[0], {.params = {{"k", value}}});
    };
    EXPECT_EQ(withK("7").launches.at(0).global, Shape{1});
    EXPECT_THAT([&] { withK("9"); },
                ThrowsMessage<Error>(HasSubstr(R"(t.toml:3: constraints: "k < n" does not hold for k = 9 and n = 8)")));
}

TEST(ContentsPatches, KeepEveryDigitAndStayInside) {
    const ContentsPatch patch{{1, 0.1}, {2, -0.0L}, {5, 0x1p64L - 1}, {6, 1e30}};
    std::map<std::string, ContentsPatch> read;
    for (const std::string& option : patchOptions("a", patch)) {
        parsePatchOption(option, read);
    }
    EXPECT_EQ(read.at("a"), patch);
    EXPECT_THAT([&] { parsePatchOption("a[-1]=2", read); }, ThrowsMessage<Error>(HasSubstr("BUFFER[INDEX]")));

    // The fourth lane of a 3-vector is no number.
    const auto element = ElementLayout::of(ElementType{Scalar::UChar, 3});
    std::vector<std::byte> bytes(8);
    applyPatch({{3, 9}}, element, bytes);
    EXPECT_EQ(bytes[4], std::byte{9});
    EXPECT_THAT([&] { applyPatch({{6, 1}}, element, bytes); }, ThrowsMessage<Error>(HasSubstr("have 6 numbers")));
    EXPECT_THAT([&] { applyPatch({{0, 256}}, element, bytes); }, ThrowsMessage<Error>(HasSubstr("does not fit")));
}

}  // namespace
}  // namespace clcheck
