// The instrumenter alone: which mistakes it lists, and which edits it proves to change nothing.
#include <gmock/gmock.h>

#include "tools/fix/ask_instrumenter.hpp"

namespace clcheck::fix {
namespace {

ProgramSource sourceWith(const std::string& body) {
    return {{.path = "k.cl", .text = R"(#define TWICE(v) (2 * (v))
#define PUT(v) \
    do { a[i] = v; } while (0)
int spread(int a, int b) { return abs_diff(a, b); }
int bump(global int* p) { ++*p; return 0; }
kernel void k(global int* a, global float* f, global const uchar* bytes, local int* t, int n, int m, float x, float y) {
    const int i = get_global_id(0);
)" + body + "\n}\n"}};
}

EditResponse ask(const std::string& body, EditRequest request) {
    request.launches = {{"k", {8}}};
    return askAboutEdits({.source = sourceWith(body), .device = {.macros = {{}}}}, request);
}

/// `@` in the body is first the one text and then the other.
Effect effectOf(const std::string& body, const std::string& own, const std::string& other) {
    const EditRequest request{.wanted = Wanted::Effects, .edited = {sourceWith(replaceAll(body, "@", other))}};
    return ask(replaceAll(body, "@", own), request).effects.at(0);
}

using Edit = std::array<std::string, 3>;

TEST(Effects, WhatChangesNothingIsProved) {
    for (const auto& [body, own, other] :
         std::vector<Edit>{{"a[i] = @;", "n * 1", "n / 1"},
                           {"a[i] = @;", "n * m + i", "i + m * n"},
                           {"a[i] = @;", "i + get_group_id(2)", "i"},
                           {"a[i] = @;", "spread(n, m)", "spread(m, n)"},
                           {"a[i] = @;", "clamp(bytes[i] / 2, 0, 255)", "bytes[i] / 2"},
                           {"a[i] = n @ 0 ? -n : n;", "<", "<="},
                           {"if (i @ 0) a[i] = 1;", "==", "<="},
                           {"const float d = @; f[i] = d * d;", "f[i] - x", "x - f[i]"},
                           {"f[i] = @;", "fmax(x, y) * 1.0f", "fmax(y, x)"},
                           {"float best = x; if (f[i] @ best) best = f[i]; f[i] = best;", ">", ">="},
                           {"int v = @; if (n > 0) v = 1; else v = 2; a[i] = v;", "0", "1"},
                           {"@ v = bytes[i]; a[i] = v;", "int", "short"},
                           {"t[i] = 1; @", "barrier(CLK_LOCAL_MEM_FENCE);", ""}}) {
        EXPECT_EQ(effectOf(body, own, other), Effect::None) << body << ": " << other << " for " << own;
    }
}

TEST(Effects, WhatSomeInputCouldTellIsKept) {
    for (const auto& [body, own, other] :
         std::vector<Edit>{{"a[i] = @;", "n", "m"},
                           {"a[i] = @;", "get_local_id(0)", "get_global_id(0)"},
                           {"if (i @ n) a[i] = 1;", "<", "<="},
                           {"if (n @ 0) a[i] = 1;", "==", "<="},
                           {"a[i] = n @ m ? n : 0;", "<", "<="},
                           {"f[i] = @;", "(long)n * m", "n * m"},
                           {"f[i] = @;", "(x + y) - x", "y"},
                           {"f[i] = @;", "x - y", "y - x"},
                           {"f[i] = @;", "x / y", "y / x"},
                           {"const int old = a[i]; a[i] = 1; a[n] = @;", "old", "a[i]"},
                           {"a[i] = @;", "bump(a)", "0"},
                           {"int v = @; if (n > 0) v = 1; a[i] = v;", "0", "1"},
                           {"@ v = a[i]; a[i] = v;", "int", "short"},
                           {"@ v = a[i]; a[i] = v / 2;", "int", "uint"},
                           {"@ v = bytes[i]; a[i] = v;", "uchar", "char"},
                           {"int b = 0; float best = x; if (f[i] @ best) { best = f[i]; b = 1; } a[i] = b;", ">", ">="},
                           {"t[i] = 1; @ a[i] = t[0];", "barrier(CLK_LOCAL_MEM_FENCE);", ""}}) {
        EXPECT_EQ(effectOf(body, own, other), Effect::Unknown) << body << ": " << other << " for " << own;
    }
    EXPECT_EQ(effectOf("f[i] = x @ y;", "/", "%"), Effect::DoesNotCompile);
}

TEST(Mutants, CoverTheMistakesThatPeopleMake) {
    const EditResponse response = ask(R"(if (i >= n) return;
    int sum = 0;
    for (int j = i; j < m; ++j) sum += min(a[j], TWICE(n));
    barrier(CLK_LOCAL_MEM_FENCE);
    PUT(n - m);
    atomic_add(&t[0], sum);)",
                                      {.wanted = Wanted::Mutants});
    std::vector<std::string> messages;
    std::ranges::transform(response.candidates, std::back_inserter(messages), &Candidate::message);
    EXPECT_THAT(messages,
                testing::IsSupersetOf(
                    {"write `i > n` for `i >= n`", "write `i >= m` for `i >= n`", "write `j < m - 1` for `j < m`",
                     "write `get_local_id(0)` for `get_global_id(0)`", "remove `if (i >= n) return`",
                     "remove the loop with `j < m`", "remove `PUT(n - m)`", "write `+` for `-`",
                     "remove `barrier(CLK_LOCAL_MEM_FENCE)`", "write `max(a[j], TWICE(n))` for `min(a[j], TWICE(n))`",
                     "write `t[0] += sum` for `atomic_add(&t[0], sum)`", "leave `sum` uninitialised",
                     "declare `sum` with `short`, not `int`", "declare `bytes` with `char`, not `uchar`",
                     "define `TWICE(v) (2 / (v))` for `TWICE(v) (2 * (v))`"}));
    EXPECT_THAT(messages, testing::Not(testing::Contains(testing::HasSubstr("abs_diff")))) << "it is not launched";
}

}  // namespace
}  // namespace clcheck::fix
