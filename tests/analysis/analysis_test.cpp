// The analyses decide which checks are left out, so each is tried on what it must prove and on what it must not.
// They share one file because Clang's headers take long to compile.

#include <gmock/gmock.h>

#include "compiler/analysis/barrier_exits.hpp"
#include "compiler/analysis/loop_progress.hpp"
#include "compiler/analysis/ownership.hpp"
#include "compiler/analysis/uniformity.hpp"
#include "tests/analysis/analysed_kernel.hpp"

namespace clcheck::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::UnorderedElementsAre;

using Bounds = std::pair<std::int64_t, std::int64_t>;
constexpr Bounds anyInt{INT32_MIN, INT32_MAX};

Bounds boundsIn(const AnalysedKernel& kernel, const std::string& expression) {
    const Interval range = kernel.plan().ranges.of(kernel.expression(expression));
    return {range.low, range.high};
}

Bounds boundsOf(const std::string& expression, const Specialization& launch = {}) {
    return boundsIn(AnalysedKernel("out[0] = " + expression + ";", launch), expression);
}

TEST(Ranges, FollowOperators) {
    EXPECT_EQ(boundsOf("(n & 15) * 3 - 5"), Bounds(-5, 40));
    EXPECT_EQ(boundsOf("n % 8"), Bounds(-7, 7));
    EXPECT_EQ(boundsOf("count >> 28"), Bounds(0, 15));
    EXPECT_EQ(boundsOf("n < 0 ? 3 : 9"), Bounds(3, 9));
    EXPECT_EQ(boundsOf("clamp(n, 1, 6)"), Bounds(1, 6));
    EXPECT_EQ(boundsOf("(uchar)n"), Bounds(0, 255));
}

TEST(Ranges, WhatMayWrapCanBeAnything) {
    EXPECT_EQ(boundsOf("(n & 0x7fffffff) + 1"), anyInt);
    EXPECT_EQ(boundsOf("(count & 3) - 1"), Bounds(0, UINT32_MAX));
}

TEST(Ranges, ADivisionByZeroGivesZero) {
    EXPECT_EQ(boundsOf("100 / (n & 3)"), Bounds(0, 100));
}

TEST(Ranges, UseWhatIsKnownOfTheLaunch) {
    const Specialization launch{
        .arguments = {{}, {}, {}, {.valueLimit = 10}}, .idLimit = {1000, 1, 1}, .groupSize = {8, 1, 1}};
    EXPECT_EQ(boundsOf("gid * n + lid", launch), Bounds(0, 9997));
    EXPECT_EQ(boundsOf("gid * n + lid"), anyInt);
}

TEST(Ranges, ACounterIsBoundedOnlyIfNothingElseMovesIt) {
    EXPECT_EQ(boundsIn(AnalysedKernel("for (int i = 2; i < 10; i += 3) out[i + 0] = 0;"), "i + 0"), Bounds(2, 9));
    EXPECT_EQ(boundsIn(AnalysedKernel("for (int i = 2; i < 10; i++) { i += n; out[i + 0] = 0; }"), "i + 0"), anyInt);
    EXPECT_EQ(boundsIn(AnalysedKernel("for (int i = 2; i < 10; i += n) out[i + 0] = 0;"), "i + 0"),
              Bounds(INT32_MIN, 9));
}

Bounds boundsOfTally(const std::string& loops) {
    return boundsIn(AnalysedKernel("int sum = 5; " + loops + " out[0] = sum + 0;"), "sum + 0");
}

TEST(Ranges, ATallyIsBoundedByItsRounds) {
    EXPECT_EQ(boundsOfTally("if (n) sum--; sum += n & 3;"), Bounds(4, 8));
    // Each loop counts with one more round, for its condition.
    EXPECT_EQ(boundsOfTally("for (int i = 0; i < 9; i++) sum += (uchar)in[i];"), Bounds(5, 2555));
    EXPECT_EQ(boundsOfTally("for (int i = 0; i < 3; i++) for (int j = 1; j <= 7; j += 2) sum -= 2;"), Bounds(-35, 5));
}

TEST(Ranges, ATallyIsUnknownWhereALoopMayGoOn) {
    EXPECT_EQ(boundsOfTally("for (int i = 0; i < n; i++) sum += 2;"), anyInt);
    EXPECT_EQ(boundsOfTally("while (in[0]) sum++;"), anyInt);
    EXPECT_EQ(boundsOfTally("for (int i = 0; i < 9; i += n & 1) sum++;"), anyInt);
    EXPECT_EQ(boundsOfTally("for (uchar i = 0; i <= 255; i++) sum++;"), anyInt);
    EXPECT_EQ(boundsOfTally("for (int i = 0; i < 9; i++) { sum++; i -= n & 1; }"), anyInt);
    EXPECT_EQ(boundsOfTally("for (int i = 0; i < sum; i++) sum++;"), anyInt);
    EXPECT_EQ(boundsOfTally("for (int i = 0; i < 9; i++) sum += sum;"), anyInt);
    EXPECT_EQ(boundsOfTally("for (int i = 0; i < 9; i++) sum *= 2;"), anyInt);
}

TEST(Ranges, AVariableThatIsPointedToIsUnknown) {
    EXPECT_EQ(boundsIn(AnalysedKernel("int i = 1, *p = &i; *p = n; out[i + 0] = 0;"), "i + 0"), anyInt);
}

TEST(Ranges, AHelpersParameterSpansItsCalls) {
    const AnalysedKernel kernel("out[0] = twice(2) + twice(n & 7);", {}, "int twice(int x) { return x * 2; }");
    EXPECT_EQ(boundsIn(kernel, "x * 2"), Bounds(0, 14));
}

TEST(Ranges, WithoutElisionOnlyConstantsAreKnown) {
    EXPECT_EQ(boundsOf("n & 15", {.form = Form::Exhaustive}), anyInt);
    EXPECT_EQ(boundsOf("3 * 5", {.form = Form::Exhaustive}), Bounds(15, 15));
}

bool staysTogether(const std::string& body, const std::string& helpers = "") {
    const AnalysedKernel kernel(body, {}, "#define WAIT barrier(CLK_LOCAL_MEM_FENCE)\n" + helpers);
    return barriersAreUniform(kernel.plan().code, kernel.plan().objects, kernel.plan().pointsTo);
}

TEST(Uniformity, HoldsForWhatAGroupShares) {
    EXPECT_TRUE(staysTogether("if (n > 0 && in[get_group_id(0)]) WAIT;"));
    EXPECT_TRUE(staysTogether("for (int s = get_local_size(0); s > 0; s /= 2) { if (lid < s) tile[lid] = 0; WAIT; }"));
    EXPECT_TRUE(staysTogether("for (int i = 0; i < n; i++) { WAIT; if (lid) continue; tile[0] = i; }"));
    EXPECT_TRUE(staysTogether("WAIT; if (lid) return; out[0] = 0;"));
}

TEST(Uniformity, EndsWithWhatVaries) {
    EXPECT_FALSE(staysTogether("if (lid < 4) WAIT;"));
    EXPECT_FALSE(staysTogether("int go = 0; if (lid) go = 1; if (go) WAIT;"));
    EXPECT_FALSE(staysTogether("tile[lid] = 1; if (tile[0]) WAIT;"));
    EXPECT_FALSE(staysTogether("int a = 0, b = 0; for (int i = 0; i < n; i++) { if (a) WAIT; a = b; b = lid; }"));
}

TEST(Uniformity, EndsWithAJumpThatSomeTake) {
    EXPECT_FALSE(staysTogether("if (gid >= n) return; WAIT;"));
    EXPECT_FALSE(staysTogether("for (int i = 0; i < n; i++) { WAIT; if (lid) break; }"));
    EXPECT_FALSE(staysTogether("for (int i = 0; i < n; i++) { if (lid) continue; WAIT; }"));
    EXPECT_FALSE(staysTogether("if (lid) goto end; WAIT; end:;"));
}

TEST(Uniformity, FollowsCalls) {
    const std::string helper = "void waitIf(int go) { if (go) WAIT; }";
    EXPECT_TRUE(staysTogether("waitIf(n);", helper));
    EXPECT_FALSE(staysTogether("waitIf(lid);", helper));
    EXPECT_FALSE(staysTogether("if (lid) waitIf(n);", helper));
}

TEST(Uniformity, KnowsWhereAGroupPartsPastABarrierThatCanBeSkipped) {
    const auto parts = [](const std::string& body) {
        const AnalysedKernel kernel(body, {}, "#define WAIT barrier(CLK_LOCAL_MEM_FENCE)");
        return mayPartAfterSkippableBarrier(kernel.plan().code, kernel.plan().objects, kernel.plan().pointsTo);
    };
    EXPECT_TRUE(parts("if (n) return; WAIT; if (lid) return; out[0] = 0;"));
    EXPECT_TRUE(parts("while (n--) { if (count) { WAIT; if (lid) continue; } out[0] = 0; }"));
    EXPECT_FALSE(parts("while (n--) WAIT; if (lid) return; out[0] = 0;"));
    EXPECT_FALSE(parts("if (n) return; WAIT; if (lid) out[0] = 0;"));
}

std::vector<std::string> objectsBehind(const AnalysedKernel& kernel, const std::string& place) {
    std::vector<std::string> names;
    for (const unsigned id : kernel.plan().pointsTo.ofPlace(kernel.expression(place)).objects) {
        names.push_back(id == lostObject ? "lost" : (id == nullObject ? "null" : kernel.plan().objects[id].name));
    }
    return names;
}

TEST(PointsTo, JoinsAllThatFlowsIn) {
    EXPECT_THAT(objectsBehind(AnalysedKernel("global int *p = out + n; p[1] = 0;"), "p[1]"), ElementsAre("out"));
    const AnalysedKernel kernel(
        "global const int *p = 0, *q = 0; while (n--) { p = q; q = pick(in, out, n); } n = *p;", {},
        "global const int *pick(global const int *a, global int *b, int n) { return n ? a : b; }");
    EXPECT_THAT(objectsBehind(kernel, "*p"), UnorderedElementsAre("null", "in", "out"));
}

TEST(PointsTo, APointerFromMemoryReachesWhatEscapedInItsSpace) {
    const AnalysedKernel kernel("global int *kept[1] = {out}; n = (size_t)tile; kept[0][1] = in[0];");
    EXPECT_THAT(objectsBehind(kernel, "kept[0][1]"), UnorderedElementsAre("lost", "out"));
    EXPECT_FALSE(kernel.plan().pointsTo.hasForeignPointers());
}

TEST(PointsTo, KnowsHowFarAnOffsetIsAligned) {
    const AnalysedKernel kernel("out[n * 4] = out[n * 4 + 2] + out[n];");
    const auto alignment = [&](const char* place) {
        return kernel.plan().pointsTo.ofPlace(kernel.expression(place)).alignment;
    };
    EXPECT_EQ(alignment("out[n * 4]"), 16U);
    EXPECT_EQ(alignment("out[n * 4 + 2]"), 8U);
    EXPECT_EQ(alignment("out[n]"), 4U);
}

bool sharePhase(const std::string& body, const Specialization& launch = {}) {
    const AnalysedKernel kernel(body, launch,
                                "#define WRITE tile[lid] = 1\n#define READ n += tile[0]\n"
                                "#define WAIT barrier(CLK_LOCAL_MEM_FENCE)\nvoid wait(void) { WAIT; }");
    std::set<unsigned> phases;
    for (const AccessFacts& access : kernel.plan().accesses) {
        if (spaceOf(access.at->getType()) == AddressSpace::Local) {
            phases.insert(kernel.plan().phases.of(access.at));
        }
    }
    return phases.size() == 1;
}

TEST(Phases, ALocalBarrierOnEveryPathSeparates) {
    EXPECT_FALSE(sharePhase("WRITE; WAIT; READ;"));
    EXPECT_FALSE(sharePhase("WRITE; wait(); READ;"));
    EXPECT_FALSE(sharePhase("for (int i = 0; i < n; i++) { WRITE; WAIT; READ; WAIT; }"));
}

TEST(Phases, NothingElseDoes) {
    EXPECT_TRUE(sharePhase("WRITE; barrier(CLK_GLOBAL_MEM_FENCE); READ;"));
    EXPECT_TRUE(sharePhase("WRITE; if (n) WAIT; READ;"));
    EXPECT_TRUE(sharePhase("for (int i = 0; i < n; i++) { WRITE; WAIT; READ; }"));
    EXPECT_TRUE(sharePhase("for (int i = 0; i < n; i++) { WRITE; WAIT; READ; if (n) continue; WAIT; }"));
    EXPECT_TRUE(sharePhase("WRITE; if (n) goto late; WAIT; late: READ;"));
    EXPECT_TRUE(sharePhase("WRITE; WAIT; READ;", {.form = Form::Exhaustive}));
}

std::optional<OwnRange> rangeOfOutput(const std::string& body) {
    const AnalysedKernel kernel(body);
    const KernelPlan& plan = kernel.plan();
    return guessOwnRange(plan.code, plan.objects[plan.objects.ofPointee(plan.code.kernel()->getParamDecl(0))],
                         {1000, 1, 1});
}

TEST(Ownership, IsGuessedWhereEachWorkItemKeepsToItsPart) {
    EXPECT_EQ(rangeOfOutput("out[gid] += 1;").value().size, "(0 + (size_t)4)");
    EXPECT_EQ(rangeOfOutput("out[3 * gid] = out[3 * gid + 2];").value().size, "(0 + (size_t)12)");
    EXPECT_THAT(rangeOfOutput("for (int i = 0; i < n; i++) out[gid * n + i] = 0;").value().size,
                HasSubstr("(size_t)n"));
}

TEST(Ownership, IsNotGuessedWhereNeighboursMeet) {
    EXPECT_FALSE(rangeOfOutput("out[gid] = out[gid + 1];"));
    EXPECT_FALSE(rangeOfOutput("out[gid] = out[2 * gid];"));
    EXPECT_FALSE(rangeOfOutput("out[in[gid]] = 0;"));
    EXPECT_FALSE(rangeOfOutput("out[0] = gid;"));
}

TEST(Ownership, AnIndexWithoutTheGroupIsDistinctInOneGroupOnly) {
    EXPECT_THAT(rangeOfOutput("out[lid] = 0;").value().isDistinct, HasSubstr("get_group_id(0) == 0"));
}

bool isElementwise(const std::string& body, const Specialization& launch = {.idLimit = {1000, 1, 1}}) {
    const AnalysedKernel kernel(body, launch);
    const KernelPlan& plan = kernel.plan();
    return isTouchedElementwise(plan, plan.objects[plan.objects.ofPointee(plan.code.kernel()->getParamDecl(0))]);
}

TEST(Ownership, IsCertainOnlyForTheElementWithTheOwnId) {
    EXPECT_TRUE(isElementwise("out[gid] += in[gid + 1]; out[(uint)get_global_id(0)]++;"));
    EXPECT_FALSE(isElementwise("out[gid] = 0;", {.idLimit = {1000, 2, 1}}));
    EXPECT_FALSE(isElementwise("out[gid] = 0;", {.idLimit = {1ULL << 33, 1, 1}}));
    for (const char* body : {"out[gid] = out[0];", "out[lid] = 0;", "out[(uchar)gid] = 0;", "out[(int)(float)gid] = 0;",
                             "out[get_global_id(n)] = 0;", "gid /= 2; out[gid] = 0;", "out -= lid; out[gid] = 0;",
                             "((global long *)out)[gid] = out[gid];", "vstore2(0, 0, &out[gid]);"}) {
        EXPECT_FALSE(isElementwise(body)) << body;
    }
}

std::string doubtAbout(const std::string& statements) {
    const AnalysedKernel kernel(statements);
    std::string doubt;
    kernel.plan().code.forEachNode([&](const clang::Stmt* node) {
        if (const auto loop = asLoop(node)) {
            doubt += whyLoopMayNotEnd(kernel.plan().code, kernel.plan().ranges, *loop).value_or("");
        }
    });
    return doubt;
}

TEST(LoopProgress, NamesWhyALoopMayNotEnd) {
    EXPECT_THAT(doubtAbout("while (lid < n) out[0]++;"), HasSubstr("nothing in this loop changes"));
    EXPECT_THAT(doubtAbout("for (uint i = count; i >= 0; i--) {}"), HasSubstr("holds for every `uint`"));
    EXPECT_THAT(doubtAbout("for (uchar i = 0; i < 256; i++) {}"), HasSubstr("holds for every `uchar`"));
    EXPECT_THAT(doubtAbout("for (int i = 0; i < n; i *= 2) {}"), HasSubstr("leaves it at 0"));
    EXPECT_THAT(doubtAbout("for (int i = 0; i < n; i--) {}"), HasSubstr("moves away"));
    EXPECT_THAT(doubtAbout("for (uint i = 0; i < count - 1; i++) {}"), HasSubstr("this bound is unsigned"));
}

TEST(LoopProgress, LeavesSoundLoopsAlone) {
    EXPECT_EQ(doubtAbout("for (int i = 1; i < n; i *= 2) {}"), "");
    EXPECT_EQ(doubtAbout("for (int i = n; i > 0; i /= 2) {}"), "");
    EXPECT_EQ(doubtAbout("for (uint i = count - 1; i < count; i--) {}"), "");
    EXPECT_EQ(doubtAbout("while (out[0] < n) out[0]++;"), "");
}

KernelSignature signatureOf(const std::string& body, const std::string& helpers = "") {
    return AnalysedKernel(body, {}, helpers, "200").signature();
}

/// The fact must hold for each of the first bodies, and for none of the others.
void expectFact(const std::function<bool(const KernelSignature&)>& fact, const std::vector<std::string>& holding,
                const std::vector<std::string>& others, const std::string& helpers = "") {
    for (const std::string& body : holding) {
        EXPECT_TRUE(fact(signatureOf(body, helpers))) << body;
    }
    for (const std::string& body : others) {
        EXPECT_FALSE(fact(signatureOf(body, helpers))) << body;
    }
}

TEST(Effects, DataReachesAccessesThroughValuesAndControl) {
    expectFact([](const KernelSignature& kernel) { return kernel.effects.accessesDependOnData; },
               {"out[in[gid]] = 1;", "if (in[gid]) out[gid] = 1;", "if (in[gid]) return; out[gid] = 1;",
                "int at = 0; if (in[gid]) at = 1; out[at] = 1;", "int a[2] = {in[0], 0}; out[a[n]] = 1;",
                "int at; fetch(in, &at); out[at] = 1;", "out[gid] = in[0] && in[1];",
                "int i = 0; while (i < n) { if (in[0] > i) break; i++; } out[i] = 1;",
                "int v = in[0]; if (v) goto end; out[0] = 1; end:;", "vstore2((int2)0, in[0], out);",
                "out[atomic_inc(tile)] = 1;", "int a[2] = {1, 2}; out[0] = a[in[0]];"},
               {"out[gid] = in[gid] * 2;", "int v = in[gid]; if (v < 0) v = 0; out[gid] = v;",
                "int s = 0; for (int i = 0; i < n; i++) { int v = in[i]; if (v < 0) continue; s += v; } out[0] = s;",
                "int v; fetch(in, &v); out[gid] = v;", "out[table[n & 1]] = in[0];", "atomic_add(out, in[gid]);"},
               "constant int table[2] = {1, 0}; void fetch(global const int *from, int *to) { *to = *from; }");
}

TEST(Effects, GroupSizeMattersOnlyToWhatAsksForGroups) {
    const auto dependsOnGroups = [](const std::string& body) {
        const InstrumentRequest request{
            .source = {{.path = "test.cl", .text = "kernel void run(global int *out) { " + body + " }"}},
            .device = {.macros = {{.defined = {{"__OPENCL_C_VERSION__", "200"}}}}}};
        const ParsedProgram program(request);
        EXPECT_TRUE(program.errors.empty()) << body;
        return describeKernels(program.tree(), request).back().effects.dependsOnGroupSize;
    };
    for (const char* body :
         {"out[get_local_id(0)] = 1;", "*out = get_num_groups(0);", "barrier(CLK_GLOBAL_MEM_FENCE);",
          "local int x; x = 1;", "*out = work_group_any(1);", "*out = get_enqueued_local_size(0);",
          "atomic_load_explicit((global atomic_int *)out, memory_order_relaxed, memory_scope_work_group);"}) {
        EXPECT_TRUE(dependsOnGroups(body)) << body;
    }
    EXPECT_FALSE(dependsOnGroups("int group = get_global_size(0); atomic_add(out + get_global_id(0), group);"));
}

TEST(Effects, StoredAddressesAreWrittenThroughOrOnlyRead) {
    expectFact([](const KernelSignature& kernel) { return kernel.effects.writesThroughStoredAddresses; },
               {"((global Node *)in)->next->value = 1;", "atomic_inc((global int *)((global const ulong *)in)[0]);"},
               {"out[gid] = ((global Node *)in)->next->value;", "out[gid] = in[gid];"},
               "typedef struct Node { global struct Node *next; int value; } Node;");
}

TEST(Effects, MovingFloatsIsNoComputing) {
    expectFact([](const KernelSignature& kernel) { return kernel.effects.computesWithFloats; },
               {"((global float *)out)[0] += 1;", "out[0] = as_float(n);", "((global float *)out)[0] = n;",
                "vstore_half(as_float(n), 0, (global half *)out);", "out[0] = as_int(sqrt(as_float(n)));"},
               {"((global float *)out)[0] = ((global const float *)in)[0];", "((global float *)out)[0] = -1;",
                "vstore2(vload2(0, (global const float *)in), 0, (global float *)out);"});
}

TEST(Effects, WrittenBytesVaryWhereTheWinnerOfAnAtomicWrites) {
    expectFact(
        [](const KernelSignature& kernel) { return kernel.parameters[0].writtenBytesVary; },
        {"if (atomic_cmpxchg(tile, 0, 1) == 0) out[gid] = 1;", "if (atomic_inc(tile) > 3) return; out[gid] = 1;",
         "out[atomic_inc(tile) + gid] = 1;", "int t = atomic_inc(tile); if (gid & 1) out[t] = 1;",
         "out[atomic_add(tile, in[gid])] = 1;", "atomic_xchg(tile, gid); barrier(CLK_LOCAL_MEM_FENCE); out[*tile] = 1;",
         "if (gid & 1) out[atomic_inc(tile)] = 1; else atomic_inc(tile);",
         "for (int i = 0; i < 4; i++) out[4 * atomic_inc(tile) + i] = 1;",
         "int t = atomic_inc(tile); if (in[gid]) return; out[t] = 1;"},
        {"atomic_inc(&out[in[gid]]);", "if (in[gid] > 0) out[atomic_inc(tile)] = gid;",
         "if (in[gid] < 0) return; const int t = atomic_add(tile, 2); if (t < n) out[t + 1] = gid;",
         "out[gid] = atomic_inc(tile);", "append(out, tile, gid);",
         "int old; do { old = out[gid / 2]; } while (atomic_cmpxchg(&out[gid / 2], old, old * 3) != old);"},
        "void append(global int *list, local int *size, int value) { list[atomic_inc(size)] = value; }");
}

TEST(Effects, ParametersSayWhetherOnlyAtomicsTouchThem) {
    expectFact([](const KernelSignature& kernel) { return kernel.parameters[0].isOnlyAtomic; },
               {"atomic_inc(out); atomic_max(out + 1, n);"}, {"atomic_add(out, out[1]);", "tile[0] = 1;"});
}

TEST(Effects, ImagesKeepTheirQualifiers) {
    const AnalysedKernel kernel(
        "", {}, "kernel void first(image2d_t a, write_only image2d_t b, read_write image2d_t c) {}", "200");
    const auto parameters = describeKernels(kernel.plan().tree, kernel.plan().request).front().parameters;
    EXPECT_EQ(parameters[0].imageAccess, ImageQualifier::ReadOnly);
    EXPECT_EQ(parameters[1].imageAccess, ImageQualifier::WriteOnly);
    EXPECT_EQ(parameters[2].imageAccess, ImageQualifier::ReadWrite);
}

TEST(Effects, PollingIsWaitingAndNotRetrying) {
    expectFact(
        [](const KernelSignature& kernel) { return kernel.effects.pollsMemory; },
        {"while (!*(volatile global int *)out) {}", "while (atomic_cmpxchg(out, 0, 1) != 0) {}", "while (!in[0]) {}",
         "while (atomic_add(out, 0) < n) {}", "while (!peek(out)) {}",
         "for (;;) { if (atomic_xchg(out, 1) == 0) break; }",
         "int v; do { v = in[0]; mem_fence(CLK_GLOBAL_MEM_FENCE); } while (!v);", "again: if (!peek(out)) goto again;",
         "int e = 0; while (!atomic_compare_exchange_weak((global atomic_int *)out, &e, 1)) e = 0;",
         "int old; do { old = peek(out); } while (old == 0 || atomic_cmpxchg(out, old, old - 1) != old);",
         "int old; do { old = out[1]; } while (atomic_cmpxchg(out, old, 1) != old);",
         "do { if (lid == 0) *tile = peek(out); barrier(CLK_LOCAL_MEM_FENCE); } while (!*tile);"},
        {"for (int i = 0; i < n; i++) out[gid] += peek(out + i);",
         "for (int i = in[gid]; i < in[gid + 1]; i++) atomic_inc(out);", "while (atomic_inc(out) < n) {}",
         "int i = 0; while (in[i]) i = in[i]; out[0] = i;",
         R"(volatile global float *p = (global float *)out; union { int i; float f; } a, b;
            do { a.f = *p; b.f = a.f + 1; } while (atomic_cmpxchg((volatile global int *)p, a.i, b.i) != a.i);)",
         "int seen = *out, e; do { e = seen; seen = atomic_cmpxchg(out, e, e * 3); } while (seen != e);",
         "int old = *out; while (old < n) { int was = atomic_cmpxchg(out, old, n); if (was == old) break; old = was; }",
         "int e = 0; while (!atomic_compare_exchange_weak((global atomic_int *)out, &e, e * 3)) {}"},
        "int peek(global int *flag) { return atomic_or(flag, 0); }");
}

}  // namespace
}  // namespace clcheck::test
