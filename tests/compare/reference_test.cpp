#include <gmock/gmock.h>

#include <clcheck/types.hpp>

#include "arrays.hpp"
#include "cases/references/reference_runner.hpp"
#include "core/support/error.hpp"
#include "core/support/files.hpp"

namespace clcheck {
namespace {

class Reference : public testing::Test {
protected:
    /// The body starts on line 3.
    std::filesystem::path compile(const std::string& body) {
        writeFileAtomically(source,
                            "#include <clcheck/reference.hpp>\nvoid reference(clcheck::Args& args) {\n" + body + "\n}");
        return compileReference(source);
    }

    TemporaryDirectory folder;
    std::filesystem::path source = folder.path() / "a #1 $folder" / "reference.cpp";
    Array numbers = arrayOf<int>("int", {2, 3}, {1, 2, 3, 4, 5, 6});
    Array answer = arrayOf<int>("int", {6}, std::vector<int>(6));
    Array half = arrayOf<double>("double", {1}, {0.5});
    std::vector<ReferenceArgument> arguments{
        {"in", &numbers}, {"out", nullptr, &answer}, {"gain", &half, nullptr, {}, true}};
};

TEST_F(Reference, SeesEveryKindOfElement) {
    const Array vectors = arrayOf<float>("float3", {2}, {1, 2, 3, 0, 4, 5, 6, 0});
    const Array halves = arrayOf<Half>("half", {1}, {Half(1.5)});
    const Array particles = arrayOf<Particle>("uchar", {2, 8}, {{1, 7, 0}, {2, 8, 0}});
    arguments.insert(arguments.end(), {{"vectors", &vectors},
                                       {"halves", &halves},
                                       {"particles", &particles, nullptr, particleLayout()},
                                       {"pitched", &numbers, nullptr, {.rowLength = 2}}});
    const auto library = compile(R"(
        struct Particle { float mass; short id; };
        auto out = args.output<int>("out");
        out[0] = args.input<int>("in")(1, 2) * args.scalar<float>("gain") + args.param("n");
        out[1] = args.input<clcheck::Vector<float, 3>>("vectors")[1][1] * 10 + args.input<float>("vectors")(1, 2);
        out[2] = args.input<clcheck::Half>("halves")[0] * 2;
        out[3] = args.input<Particle>("particles")(1).id;
        auto pitched = args.input<int>("pitched");
        out[4] = pitched[2] * 1000 + pitched(1, 1) * 100 + pitched.size() * 10 + pitched.extent(1);
        out[5] = args.holds<int>("in") * 10 + args.holds<float>("in");)");
    EXPECT_FALSE(runReference(library, arguments, {{"n", 100}}));
    EXPECT_THAT(valuesOf<int>(answer), testing::ElementsAre(103, 56, 3, 8, 4542, 10));
}

TEST_F(Reference, AnInoutBufferKeepsItsInputApart) {
    Array updated = numbers;
    const auto library =
        compile(R"(for (int i = 0; i < 6; ++i) args.inout<int>("both")[i] += args.input<int>("both")[5 - i];)");
    EXPECT_FALSE(runReference(library, {{"both", &numbers, &updated}}, {}));
    EXPECT_THAT(valuesOf<int>(updated), testing::Each(7));
}

TEST_F(Reference, MisuseIsAFindingAtItsLine) {
    const std::vector<std::pair<std::string, std::string>> misuses{
        {R"(args.input<int>("in")[6])", "in[6] is out of bounds: `in` has 6 elements"},
        {R"(args.input<int>("in")(0, 3))", "in(0, 3) is out of bounds: `in` has the shape [2, 3]"},
        {R"(args.input<int>("in")(-1, 0))", "in(-1, 0) is out of bounds"},
        {R"(args.output<int>("out")(0, 0))", "wrong number of indices"},
        {R"(args.input<int>("in").extent(2))", "`in` has no dimension 2"},
        {R"(args.input<float>("in"))", "asks for `in` as `float`, but its type in the case is `int`: use std::int32_t"},
        {R"(args.input<int>("inn"))", "no buffer or scalar is called `inn`; the case has `in`, `out`, `gain`"},
        {R"(args.output<int>("in"))", "`in` is not an output"},
        {R"(args.input<int>("out"))", "`out` is not an input"},
        {R"(args.input<double>("gain"))", "use args.scalar"},
        {R"(args.scalar<int>("in"))", "`in` is a buffer"},
        {R"(args.scalar<int>("gain"))", "asks for `gain` as `int`"},
        {R"(args.param("m"))", "no param is called `m`; the case has `n`"}};
    std::string body;
    for (std::size_t index = 0; index < misuses.size(); ++index) {
        body += "if (args.param(\"n\") == " + std::to_string(index) + ") (void)" + misuses[index].first + ";\n";
    }
    const auto library = compile(body + "throw 1;");
    for (std::size_t index = 0; index < misuses.size(); ++index) {
        const Finding finding = runReference(library, arguments, {{"n", index}}).value();
        EXPECT_THAT(finding.message, testing::HasSubstr(misuses[index].second));
        EXPECT_EQ(finding.location, (Location{source.string(), static_cast<unsigned>(index) + 3}));
    }
    EXPECT_THAT(runReference(library, arguments, {{"n", -1}}).value().message, testing::HasSubstr("threw"));
}

TEST_F(Reference, IsCompiledAgainOnlyWhenItOrAnIncludeChanges) {
    const auto header = source.parent_path() / "my value.hpp";
    writeFileAtomically(header, "int value = 1;");
    const auto first = compile("#include \"my value.hpp\"\nargs.output<int>(\"out\")[0] = value;");
    const auto written = std::filesystem::last_write_time(first);
    EXPECT_EQ(std::filesystem::last_write_time(compileReference(source)), written);
    writeFileAtomically(header, "int value = 2;");
    EXPECT_FALSE(runReference(compileReference(source), arguments, {}));
    EXPECT_EQ(valuesOf<int>(answer)[0], 2);
}

TEST_F(Reference, CompileErrorsAreQuoted) {
    EXPECT_THAT([&] { compile("undeclared();"); },
                testing::ThrowsMessage<Error>(testing::HasSubstr("reference.cpp:3:")));
    writeFileAtomically(source, "void other() {}");
    EXPECT_THAT([&] { compileReference(source); },
                testing::ThrowsMessage<Error>(testing::HasSubstr("void reference(clcheck::Args& args)")));
}

}  // namespace
}  // namespace clcheck
