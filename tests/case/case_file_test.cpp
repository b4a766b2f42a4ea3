#include "case_folder.hpp"

namespace clcheck {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using CaseFiles = CaseFolder;

std::vector<std::string> namesOf(const std::vector<VariantId>& ids) {
    std::vector<std::string> names;
    names.reserve(ids.size());
    for (const auto& id : ids) {
        names.push_back(id.name);
    }
    return names;
}

TEST_F(CaseFiles, VariantsKeepTheirOrderAndOverrideNameByName) {
    const CaseFile file = caseWith(R"(local = 2
[params]
n = 8
twice = "2 * n"
[args]
a = { shape = "twice", role = "out" }
b = 1
[variants.zebra]
[variants.apple]
global = ["twice", 3]
local = false
params = { n = 5 }
args = { a = { shape = 7 }, b = false }
expect = [{ kind = "race", line = 9 }, "mismatch"])");
    const auto ids = file.variants();
    ASSERT_THAT(namesOf(ids), ElementsAre("zebra", "apple"));
    EXPECT_THAT(std::get<BufferSpec>(file.instantiate(ids[0]).arguments[0].form).shape, ElementsAre(16));

    const Variant apple = file.instantiate(ids[1]);
    EXPECT_THAT(apple.launches[0].global, ElementsAre(10, 3));
    EXPECT_THAT(apple.launches[0].local, ElementsAre());
    ASSERT_EQ(apple.arguments.size(), 1U);
    EXPECT_EQ(std::get<BufferSpec>(apple.arguments[0].form).role, Role::In);
    EXPECT_EQ(apple.expectations[0].line, 9U);
    EXPECT_EQ(apple.expectations[1].selector.kind, Kind::Mismatch);
}

TEST_F(CaseFiles, AMatrixMultipliesVariantsAndASettingNarrowsIt) {
    const std::string text =
        "options = '-DT=${real} -DN=${tile * 2} -DI={0}'\n[matrix]\ntile = [8, 16]\nreal = ['float', 'double']";
    EXPECT_THAT(namesOf(caseWith(text).variants()),
                ElementsAre("default/tile=8/real=float", "default/tile=8/real=double", "default/tile=16/real=float",
                            "default/tile=16/real=double"));
    EXPECT_EQ(caseWith(text).variants({.params = {{"tile", "4"}}}).size(), 2U);
    EXPECT_EQ(variantOf(text, {.params = {{"tile", "4"}}}).launches[0].options, "-DT=double -DN=8 -DI={0}");
}

TEST_F(CaseFiles, SettingsReachDerivedParamsAndKeepToWhatIsLegal) {
    const std::string text = "offset = 'area'\n[params]\narea = 'n * n'\nn = { value = 4, multiple_of = 4 }";
    EXPECT_THAT(variantOf(text, {.params = {{"n", "8"}}}).launches[0].offset, ElementsAre(64));
    EXPECT_THAT(refusalOf([&] { variantOf(text, {.params = {{"n", "6"}}}); }), HasSubstr("6 is not a multiple of 4"));
}

TEST_F(CaseFiles, ErrorsNameFileLineAndCause) {
    const std::vector<std::pair<std::string, std::string>> examples{
        {"kernal = 'k'", ":3: unknown key 'kernal'; did you mean 'kernel'?"},
        {"title = ", ":3: not valid TOML"},
        {"title = 3", ":3: title: expected text in quotes, but found an integer"},
        {"local = [2, 2]", ":3: local: [2, 2] must have as many sizes as global"},
        {"local = 0", ":3: local: must be at least 1"},
        {"reference = 'r.cpp'", ":3: reference: there is no file 'r.cpp'"},
        {"[variants.a]\nsource = 'K.cl'", ":4: source: there is no file 'K.cl'; did you mean 'k.cl'?"},
        {"expect = [\n'out_of_bounds']", ":4: expect: 'out_of_bounds' is unknown; did you mean 'out-of-bounds'?"},
        {"[args]\na = { shap = 4 }", ":4: unknown key 'shap' in a; did you mean 'shape'?"},
        {"[args]\na = { type = 'flaot' }", "did you mean 'float'?"},
        {"[args]\na = { role = 'output' }", "did you mean 'out'?"},
        {"[args]\na = { fill = 'randon' }", "did you mean 'random'?"},
        {"[args]\na = { range = [5, 1] }", "not a finite range from low to high"},
        {"[args]\na = { values = [1], fill = 0 }", "here are two of them"},
        {"[args]\na = { shape = 1, expected = [1] }", "would not be compared"},
        {"[args]\na = { local = 4, shape = 4 }", "'shape' does not go with 'local'"},
        {"[params]\nwidth = 1\n[args]\na = { shape = 'widht' }",
         ":6: shape: there is no param 'widht'; did you mean 'width'?"},
        {"[params]\na = 'b'\nb = 'a'", "defined in terms of itself"},
        {"[[launches]]\nargs = { a = { shape = 4 } }", "a buffer is declared under [args]"}};
    for (const auto& example : examples) {
        const std::string message = refusalOf([&] { variantOf(example.first); });
        EXPECT_THAT(message, testing::StartsWith((folder.path() / "t.toml:").string()));
        EXPECT_THAT(message, HasSubstr(example.second));
    }
}

TEST_F(CaseFiles, AKeyUnderTheWrongHeadingIsPointedOut) {
    const CaseFile file(write("t.toml", "source = 'k.cl'\n[params]\nn = 4\nglobal = ['n']"));
    EXPECT_THAT(refusalOf([&] { return file.instantiate(file.variants()[0]); }),
                HasSubstr(":4: global: this stands under [params]"));
}

TEST_F(CaseFiles, InputPastALimitIsRefused) {
    std::string dottedKey = "a";
    for (int part = 0; part < 200000; ++part) {
        dottedKey += ".a";
    }
    std::string matrix = "[matrix]\n";
    for (const char name : std::string("abcdefghijklmnop")) {
        matrix += std::string(1, name) + " = [1, 2, 3, 4]\n";
    }
    for (const std::string& text :
         {dottedKey + " = 1", "title = " + std::string(40, '[') + std::string(40, ']'), matrix,
          std::string("[args]\na = { shape = [4000000000, 4000000000] }"),
          std::string("[variants.a]\nglobal = [2000000, 2000000]"), "#" + std::string(16 << 20, 'x')}) {
        EXPECT_THAT(refusalOf([&] { variantOf(text); }), HasSubstr("limit")) << text.substr(0, 40);
    }
}

TEST_F(CaseFiles, TextFromWindowsIsReadOrExplained) {
    write("größe 1.cl", "");
    const CaseFile file(
        write("mein fall/case.toml", "\xEF\xBB\xBFtitle = 'Größe'\r\nsource = '../größe 1.cl'\r\nglobal = [4]\r\n"));
    const Variant variant = file.instantiate(file.variants()[0]);
    EXPECT_EQ(variant.title, "Größe");
    EXPECT_EQ(variant.caseName, "mein fall");
    EXPECT_THAT(refusalOf([&] { return CaseFile(write("wide.toml", std::string("\xFF\xFEt\0i\0", 6))); }),
                HasSubstr("UTF-16"));
}

TEST_F(CaseFiles, AFolderGivesItsCasesAndNoOtherToml) {
    const auto second = write("b/case.toml", "");
    const auto first = write("a.toml", "source = 'k.cl'");
    write("pyproject.toml", "[project]\nname = 'x'");
    write(".hidden/c.toml", "source = 'k.cl'");
    EXPECT_THAT(findCaseFiles({folder.path(), first}), ElementsAre(first, second));
}

TEST_F(CaseFiles, AStandaloneCaseHasTheOverridesAndFindsItsFiles) {
    const CaseFile file = caseWith(R"(title = "a \"b\""
options = "-I include"
[params]
n = { value = 8, range = [1, 99] }
[args]
a = { shape = "n", range = [0.0, 1e30] }
b = { file = "k.cl" }
[variants.x])");
    const Overrides overrides{.params = {{"n", "3"}}, .seed = 77, .local = {2}, .edges = true};
    const CaseFile saved(
        write("sub/s.toml", file.standaloneText(file.variants()[0], overrides, folder.path() / "sub")));
    const Variant variant = saved.instantiate(saved.variants()[0]);
    const auto& buffer = std::get<BufferSpec>(variant.arguments[0].form);
    EXPECT_EQ(variant.title, "a \"b\"");
    EXPECT_EQ(variant.seed, 77U);
    EXPECT_EQ(variant.launches[0].options, "-I ../include");
    EXPECT_THAT(variant.launches[0].local, ElementsAre(2));
    EXPECT_THAT(buffer.shape, ElementsAre(3));
    EXPECT_EQ(std::get<Generated>(buffer.contents->source).pattern.fill, Fill::Edges);
    EXPECT_EQ(std::get<Generated>(buffer.contents->source).pattern.range->high, 1e30);
}

}  // namespace
}  // namespace clcheck
