// CLCHECK_TEST_SEEDS=N runs that many seeds of each test in place of the few below. `random_host SEED [FAULT]` repeats
// one, and with RANDOM_HOST_LOG set it prints its steps.

#include <cstdlib>
#include <numeric>

#include "tests/layer/exec_fixture.hpp"

namespace clcheck {
namespace {

using testing::Each;
using testing::HasSubstr;
using testing::IsEmpty;

std::vector<unsigned> hostSeeds(unsigned usualCount) {
    const char* count = std::getenv("CLCHECK_TEST_SEEDS");
    std::vector<unsigned> seeds(count == nullptr ? usualCount : std::stoul(count));
    std::iota(seeds.begin(), seeds.end(), 0);
    return seeds;
}

class RandomHosts : public Exec, public testing::WithParamInterface<unsigned> {};

TEST_P(RandomHosts, PrintTheSameUnderExecAndHaveNoFinding) {
    const std::string seed = std::to_string(GetParam());
    const ProcessResult plain = runProcess({"timeout", "300", LAYER_HOST, seed});
    ASSERT_EQ(plain.status, 0) << plain.errors;
    ASSERT_THAT(plain.output, HasSubstr("buffer "));
    const ExecResult checked = exec({seed});
    EXPECT_EQ(checked.status, 0) << checked.errors;
    EXPECT_EQ(checked.output, plain.output);
    EXPECT_THAT(checked.findings(), IsEmpty()) << checked.errors;
    EXPECT_THAT(checked.lastLine(), HasSubstr("; 0 kernels and 0 launches not checked"));
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomHosts, testing::ValuesIn(hostSeeds(6)));

struct PlantedFault {
    std::string name;
    Selector expected;
};

const std::vector<PlantedFault> plantedFaults{
    {"out_of_bounds", Rule::ObjectBounds},       {"race", Kind::Race},
    {"unwritten", Rule::UnwrittenRead},          {"dropped_dependency", Rule::UnorderedCommands},
    {"changed_source", Rule::ChangedInTransfer}, {"freed_source", Rule::FreedInUse},
    {"host_overrun", Rule::HostOverrun},         {"use_after_release", Rule::UseAfterRelease},
    {"launch_while_mapped", Rule::MappedRegion}};

class FaultyRandomHosts : public Exec, public testing::WithParamInterface<std::tuple<std::size_t, unsigned>> {};

TEST_P(FaultyRandomHosts, HaveTheirFaultFoundAndNoOther) {
    const auto [index, round] = GetParam();
    const PlantedFault& fault = plantedFaults[index];
    // Each fault gets programs of its own, and as many with an odd seed, where it comes after hundreds of launches.
    const std::string seed = std::to_string(2 * (round * plantedFaults.size() + index) + (round + index) % 2);
    const ExecResult result = exec({seed, fault.name});
    SCOPED_TRACE("random_host " + seed + " " + fault.name + "\n" + result.errors);
    EXPECT_EQ(result.status, 1);
    std::vector<std::string_view> kinds;
    bool isFound = false;
    for (const RunResult& run : result.runs) {
        for (const Finding& finding : run.findings) {
            kinds.push_back(nameOf(finding.kind));
            isFound = isFound || (fault.expected.matches(finding) && finding.severity == Severity::Error);
        }
    }
    EXPECT_TRUE(isFound);
    EXPECT_THAT(kinds, Each(nameOf(fault.expected.kind)));
}

INSTANTIATE_TEST_SUITE_P(Seeds, FaultyRandomHosts,
                         testing::Combine(testing::Range<std::size_t>(0, plantedFaults.size()),
                                          testing::ValuesIn(hostSeeds(2))),
                         [](const auto& test) {
                             return plantedFaults[std::get<0>(test.param)].name + "_" +
                                    std::to_string(std::get<1>(test.param));
                         });

}  // namespace
}  // namespace clcheck
