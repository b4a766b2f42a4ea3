// Launches each random kernel with many sizes. A launch runs with room to spare, and then with buffers that are just
// large enough or have a planted fault: one element too few, or one that nothing has written.

#include "tests/checks/index_kernel.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <random>

#include "tests/checks/shortcut_oracle.hpp"

namespace clcheck::test {
namespace {

constexpr std::size_t bufferCount = 3;
constexpr std::size_t ampleElements = 8192;
const std::vector<std::size_t> allBuffers{0, 1, 2};

struct IndexLaunch {
    struct Buffer {
        std::size_t elements = ampleElements;
        Span unwritten;  ///< In bytes.
        unsigned contents = 0;
    };

    Range range;
    std::array<Buffer, bufferCount> buffers;
    std::array<int, 3> scalars{};

    [[nodiscard]] std::vector<Argument> arguments(const TestKernel& kernel) const {
        std::vector<Argument> all;
        for (const auto& [elements, unwritten, contents] : buffers) {
            std::vector<cl_int> values(elements);
            std::ranges::generate(values, [random = std::minstd_rand(contents + 1)]() mutable { return random() % 8; });
            std::vector<cl_uchar> map(elements * sizeof(cl_int), 1);
            std::fill(map.data() + std::min(unwritten.begin, map.size()),
                      map.data() + std::min(unwritten.end, map.size()), 0);
            all.emplace_back(BufferArgument{kernel.buffer(values).buffer, kernel.buffer(map).buffer});
        }
        std::ranges::transform(scalars, std::back_inserter(all), scalar<int>);
        return all;
    }

    [[nodiscard]] std::string inWords() const {
        std::string words = fmt::format("global {}, local {}, offset {}, scalars {}", fmt::join(range.global, "x"),
                                        fmt::join(*range.local, "x"), range.offset[0], fmt::join(scalars, " "));
        for (const Buffer& buffer : buffers) {
            words += fmt::format(", {} elements less bytes {}-{}", buffer.elements, buffer.unwritten.begin,
                                 buffer.unwritten.end);
        }
        return words;
    }
};

Region touchedIn(const std::vector<TouchedMemory>& footprints, std::size_t argument, bool isWrite) {
    Region touched;
    for (const TouchedMemory& part : footprints) {
        for (const Span& span :
             part.argument == argument && part.isWrite == isWrite ? part.spans : std::vector<Span>()) {
            touched.add(span);
        }
    }
    return touched;
}

std::set<unsigned> reachedLines(const std::vector<LineCoverage>& coverage, std::set<unsigned> earlier) {
    for (const LineCoverage& line : coverage) {
        if (line.count != 0) {
            earlier.insert(line.line);
        }
    }
    return earlier;
}

class IndexKernels : public testing::TestWithParam<unsigned> {
protected:
    int below(std::size_t count) { return static_cast<int>(random_() % count); }

    IndexLaunch randomLaunch() {
        // Each size of group costs PoCL a compilation.
        const std::array<std::size_t, 3> group = GetParam() / 2 % 2 == 0 ? Triple{8, 1, 1} : Triple{4, 2, 1};
        const std::size_t groups = below(8) == 0 && group[1] == 1 ? 64 : 1 + below(6);
        IndexLaunch launch{
            {.dimensions = 2, .global = {group[0] * groups, group[1] * (1 + below(3) / 2), 1}, .local = group}};
        launch.range.offset[0] = GetParam() % 5 == 4 ? 1 + below(4) : 0;
        launch.buffers[1].unwritten = {0, SIZE_MAX};
        launch.scalars = {below(source_.cases), 1 + below(below(3) == 0 ? 40 : 8), 1 + below(8)};
        return launch;
    }

    void tighten(IndexLaunch& launch, const std::vector<TouchedMemory>& footprints) {
        for (std::size_t index = 0; index < bufferCount; ++index) {
            const Region read = touchedIn(footprints, index, false);
            const std::size_t used =
                std::max(read.hull().end, touchedIn(footprints, index, true).hull().end) / sizeof(cl_int);
            launch.buffers[index].elements = std::max<std::size_t>(used, 2) - (below(6) == 0 ? 1 : 0);
            if (!read.empty() && below(4) == 0) {
                const Span span = read.spans().at(below(read.spanCount()));
                const std::size_t start = below(2) == 0 ? span.begin : span.end - below(2) * sizeof(cl_int);
                launch.buffers[index].unwritten = {start, start + sizeof(cl_int)};
            }
        }
    }

    /// For a launch without findings.
    static void expectSameBytes(const proof::Proof& proof, const LaunchOutcome& full) {
        for (const std::size_t index : allBuffers) {
            const auto& [reach, mayReadOwnStores, footprint] = proof.arguments[index];
            const Region written = touchedIn(full.footprints, index, true);
            const Region read = touchedIn(full.footprints, index, false);
            EXPECT_TRUE(!footprint ||
                        (touchedIn(*footprint, index, true) == written && touchedIn(*footprint, index, false) == read))
                << "the footprint of buffer " << index;
            if (reach) {
                EXPECT_TRUE(written.contains(reach->written)) << "buffer " << index;
                EXPECT_TRUE(reach->writable.contains(written)) << "buffer " << index;
                Region allowed = written;
                allowed.add(reach->needed);
                EXPECT_TRUE(allowed.contains(read)) << "buffer " << index;
            }
        }
    }

    /// Changes all that the outcome is said not to depend on.
    void expectSameOutcomeWithOtherInputs(IndexLaunch launch, LaunchInputs inputs, const LaunchOutcome& outcome) {
        for (std::size_t index = 0; index < bufferCount; ++index) {
            launch.buffers[index].contents = inputs.hasParameter(index) ? 0 : 1 + below(100);
            launch.scalars[index] += inputs.hasParameter(bufferCount + index) ? 0 : 1 + below(100);
        }
        EXPECT_EQ(listed(runInFull(launch).findings), listed(outcome.findings)) << "with other data";
        EXPECT_EQ(linesInFull_, linesByShortcuts_) << "with other data";
    }

    LaunchOutcome runInFull(const IndexLaunch& launch) {
        LaunchOptions options = detailedAndQuick;
        options.footprintArguments = allBuffers;
        LaunchOutcome outcome = kernel_.runChecked(launch.arguments(kernel_), launch.range, options);
        linesInFull_ = reachedLines(outcome.coverage, linesInFull_);
        return outcome;
    }

    LaunchOutcome compare(const IndexLaunch& launch, bool screens) {
        SCOPED_TRACE(launch.inWords());
        LaunchOutcome full = runInFull(launch);
        std::vector<Argument> arguments = launch.arguments(kernel_);
        const Settlement settlement = settlementOf(kernel_, arguments, launch.range, allBuffers);
        expectLeftOpen(settlement, full.findings);
        if (std::ranges::none_of(full.findings,
                                 [](const Finding& finding) { return finding.kind != Kind::LaunchShape; })) {
            expectSameBytes(settlement.proof, full);
        }
        for (const std::size_t index : allBuffers) {
            const auto& reach = settlement.proof.arguments[index].reach;
            const Region unwritten(launch.buffers[index].unwritten);
            if (unwritten.empty() || (reach && reach->needed.sharedWith(unwritten).empty() && index != 1)) {
                setWrittenMap(arguments[index], {});
            }
        }
        LaunchOptions options = screenedAndTuned;
        options.mayBlock = screens;
        setWrittenMap(arguments[1], screens ? writtenMapOf(arguments[1]) : cl::Buffer());
        const auto outcome = expectResidueAgrees(kernel_, settlement, arguments, launch.range, full.findings, options);
        if (outcome) {
            linesByShortcuts_ = reachedLines(kernel_.shortcuts().linesAfter(settlement), linesByShortcuts_);
            EXPECT_EQ(linesByShortcuts_, linesInFull_);
            const LaunchInputs inputs = kernel_.shortcuts().inputsOfOutcome(settlement, arguments, options, *outcome);
            expectSameOutcomeWithOtherInputs(launch, inputs | settlement.slice->codeInputs, *outcome);
            ++passed_;
        } else {
            LaunchOptions inFull = detailedAndQuick;
            inFull.footprintArguments = allBuffers;
            const auto pending =
                kernel_.shortcuts().enqueue(kernel_.queue(), launch.arguments(kernel_), launch.range, inFull);
            linesByShortcuts_ = reachedLines(pending.collect().coverage, linesByShortcuts_);
        }
        return full;
    }

    std::mt19937 random_{GetParam()};
    IndexKernel source_ = indexKernel(GetParam());
    TestKernel kernel_{source_.text};
    std::set<unsigned> linesInFull_;
    std::set<unsigned> linesByShortcuts_;
    int passed_ = 0;
};

TEST_P(IndexKernels, HaveTheSameVerdictsByEveryShortcut) {
    constexpr int launches = 60;
    // Each new residue costs a build, so only the launches of one case run theirs.
    for (int round = 0; round < launches && !HasFailure(); ++round) {
        IndexLaunch launch = randomLaunch();
        tighten(launch, compare(launch, false).footprints);
        compare(launch, launch.scalars[0] == 0 && round >= launches / 2);
    }
    RecordProperty("passed", passed_);
    if (HasFailure()) {
        ADD_FAILURE() << source_.text;
    }
}

INSTANTIATE_TEST_SUITE_P(Seeds, IndexKernels, testing::ValuesIn(testSeeds(8)));

}  // namespace
}  // namespace clcheck::test
