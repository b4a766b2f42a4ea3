#include "cases/references/python/python_reference.hpp"

#include <gmock/gmock.h>

#include <clcheck/types.hpp>

#include "arrays.hpp"
#include "core/support/error.hpp"
#include "core/support/files.hpp"

namespace clcheck {
namespace {

class Python : public testing::Test {
protected:
    PythonOutcome runFile(const std::string& text) {
        writeFileAtomically(source, text);
        return PythonReference(source).run(arguments, {{"n", 100}});
    }

    /// Empty if the reference ends well. The body starts on line 2.
    std::string failureOf(const std::string& body) {
        const PythonOutcome outcome = runFile("def reference(args):\n    " + body);
        EXPECT_FALSE(outcome.death);
        if (!outcome.failure) {
            return "";
        }
        const Location& place = outcome.failure->location;
        return std::filesystem::path(place.file).filename().string() + ":" + std::to_string(place.line) + ": " +
               outcome.failure->message;
    }

    TemporaryDirectory folder;
    std::filesystem::path source = folder.path() / "a #1 $folder" / "reference.py";
    Array numbers = arrayOf<int>("int", {2, 3}, {1, 2, 3, 4, 5, 6});
    Array answer = arrayOf<int>("int", {2, 3}, std::vector<int>(6));
    Array half = arrayOf<double>("double", {1}, {0.5});
    BufferHistory history{.writers = {0, 4, 6}};
    std::vector<ReferenceArgument> arguments{{"in", &numbers},
                                             {"out", nullptr, &answer, {.rowLength = 2}, false, &history},
                                             {"gain", &half, nullptr, {}, true}};
};

TEST_F(Python, SeesEveryKindOfElementAndFillsOutputsWithoutTheirPadding) {
    const Array vectors = arrayOf<float>("float3", {2}, {1, 2, 3, 0, 4, 5, 6, 0});
    const Array halves = arrayOf<Half>("half", {1}, {Half(1.5)});
    const Array particles = arrayOf<Particle>("uchar", {2, 8}, {{1, 7, 0}, {2, 8, 0}});
    arguments.insert(
        arguments.end(),
        {{"vectors", &vectors}, {"halves", &halves}, {"particles", &particles, nullptr, particleLayout()}});
    EXPECT_EQ(failureOf(R"(assert args.input("vectors").tolist() == [[1, 2, 3], [4, 5, 6]]
    assert args.input("halves").dtype == "float16" and args.input("halves")[0] == 1.5
    assert args.input("particles")["id"].tolist() == [7, 8]
    assert args.scalar("gain") == 0.5 and args.input("in").dtype == "int32"
    args.output("out")[...] = args.input("in")[:, 1:]
    args.checkpoint("out")
    args.checkpoint("out")
    args.inout("out")[...] += args.param("n"))"),
              "");
    EXPECT_THAT(valuesOf<int>(answer), testing::ElementsAre(102, 103, 0, 105, 106, 0));
    ASSERT_THAT(history.checkpoints, testing::ElementsAre(testing::Key(0), testing::Key(4)));
    EXPECT_EQ(history.checkpoints[4].at(0), std::byte{2});
}

TEST_F(Python, MisuseAndExceptionsAreFindingsAtTheirLine) {
    writeFileAtomically(source.parent_path() / "helper.py", "import numpy\ndef fail():\n    numpy.stack([])");
    const std::vector<std::pair<std::string, std::string>> misuses{
        {"try: args.input('inn')\n    except Exception: pass",
         "reference.py:2: the reference failed: no buffer or scalar is called `inn`; the case has `in`, `out`, `gain`"},
        {"args.input('in')[0, 0] = 1", "reference.py:2: the reference failed: it raised ValueError"},
        {"import helper; helper.fail()", "helper.py:3: the reference failed: it raised ValueError"},
        {"raise SystemExit(0)", "it raised SystemExit"},
        {"return args.input('in')", "it returns a value"}};
    for (const auto& [body, message] : misuses) {
        EXPECT_THAT(failureOf(body), testing::HasSubstr(message));
    }
}

TEST_F(Python, AFileThatIsNoReferenceIsRefused) {
    const auto isRefusedWith = [](const char* text) { return testing::ThrowsMessage<Error>(testing::HasSubstr(text)); };
    EXPECT_THAT([&] { runFile("\ndef reference(args)\n    pass"); }, isRefusedWith("reference.py\", line 2"));
    EXPECT_THAT([&] { runFile("def other(args): pass"); }, isRefusedWith("must define `def reference(args):`"));
    EXPECT_THAT([&] { runFile("import no_such_package"); }, isRefusedWith("No module named 'no_such_package'"));
}

}  // namespace
}  // namespace clcheck
