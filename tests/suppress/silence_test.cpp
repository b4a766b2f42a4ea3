#include "diagnose/suppress/silence.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

namespace clcheck {
namespace {

RunResult runWith(const std::string& source, Kind kind, unsigned line) {
    return {.findings = {{.kind = kind, .location = {"src/blur.cl", line}}},
            .mainSource = "src/blur.cl",
            .sources = {{"src/blur.cl", source}}};
}

bool silences(const std::string& source, Kind kind = Kind::Overflow, unsigned line = 1) {
    RunResult run = runWith(source, kind, line);
    silence(run, "blur");
    EXPECT_EQ(run.findings.size() + run.silenced.size(), 1U);
    return run.findings.empty();
}

bool suppresses(const Suppression& suppression) {
    RunResult run = runWith("", Kind::Race, 7);
    silence(run, "blur_rows", {suppression});
    return run.silenced.size() == 1;
}

TEST(IgnoreComment, SilencesTheKindsItNames) {
    EXPECT_TRUE(silences("h *= 31; // clcheck: ignore overflow"));
    EXPECT_TRUE(silences("h *= 31; /*clcheck:ignore race, overflow*/"));
    EXPECT_TRUE(silences("h *= 31; // a hash. clcheck: Ignore Overflow because it wraps"));
    EXPECT_TRUE(silences("h *= 31; // clcheck: ignore(overflow)"));
    EXPECT_FALSE(silences("h *= 31; // clcheck: ignore race -- no overflow here"));
}

TEST(IgnoreComment, ARuleSilencesOnlyItself) {
    RunResult run = runWith("x = y << n; /* clcheck: ignore suspicious/shift-count*/", Kind::Suspicious, 1);
    run.findings.push_back(run.findings.front());
    run.findings[0].rule = Rule::ShiftCount;
    run.findings[1].rule = Rule::NewNan;
    silence(run, "blur");
    ASSERT_EQ(run.findings.size(), 1U);
    EXPECT_EQ(run.findings[0].rule, Rule::NewNan);
    silence(run, "blur", {{.kind = Rule::AlwaysFalse}});
    EXPECT_EQ(run.findings.size(), 1U);
    silence(run, "blur", {{.kind = Rule::NewNan}});
    EXPECT_EQ(run.findings.size(), 0U);
    EXPECT_TRUE(silences("h *= 31; // clcheck: ignore overflow/wrapping is meant"));
}

TEST(IgnoreComment, WithoutKindsSilencesEveryCheck) {
    EXPECT_TRUE(silences("h *= 31; // clcheck: ignore"));
    EXPECT_TRUE(silences("h *= 31; /* clcheck: ignore */"));
    EXPECT_FALSE(silences("h *= ; // clcheck: ignore", Kind::BuildError));
}

TEST(IgnoreComment, CoversOneLineWhateverEndsIt) {
    for (const std::string end : {"\n", "\r\n", "\r"}) {
        const std::string source =
            fmt::format("a;{0}b; // clcheck: ignore overflow{0}c;{0}// clcheck: ignore-next-line overflow{0}d;", end);
        for (unsigned line = 0; line <= 6; ++line) {
            EXPECT_EQ(silences(source, Kind::Overflow, line), line == 2 || line == 5) << line;
        }
    }
}

TEST(IgnoreComment, MustBeAComment) {
    EXPECT_FALSE(silences(R"(printf("clcheck: ignore overflow %d", a * b);)"));
}

TEST(IgnoreComment, MisspeltKindIsPointedOut) {
    RunResult run = runWith("h *= 31; // clcheck: ignore overflw", Kind::Overflow, 1);
    silence(run, "blur");
    ASSERT_EQ(run.findings.size(), 1U);
    ASSERT_EQ(run.findings[0].notes.size(), 1U);
    EXPECT_THAT(run.findings[0].notes[0].message, testing::HasSubstr("'overflw'"));
}

TEST(IgnoreComment, SilencesARaceFromEitherSide) {
    RunResult run = runWith("a[0] = i;\nx = a[0]; // clcheck: ignore race", Kind::Race, 1);
    run.findings[0].notes.push_back({"read here", {"src/blur.cl", 2}});
    silence(run, "blur");
    EXPECT_EQ(run.silenced.size(), 1U);
}

TEST(Suppression, EveryGivenFieldMustAgree) {
    EXPECT_TRUE(suppresses({.kind = Kind::Race, .kernel = "blur_*", .file = "blur.cl", .line = 7}));
    EXPECT_TRUE(suppresses({.kind = Kind::Race}));
    EXPECT_TRUE(suppresses({.file = "src/*.cl"}));
    EXPECT_FALSE(suppresses({.kind = Kind::Overflow, .line = 7}));
    EXPECT_FALSE(suppresses({.kind = Kind::Race, .line = 8}));
    EXPECT_FALSE(suppresses({.kernel = "blur"}));
    EXPECT_FALSE(suppresses({.file = "lur.cl"}));
}

}  // namespace
}  // namespace clcheck
