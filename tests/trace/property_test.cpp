#include <algorithm>
#include <cstdlib>

#include "tests/trace/host_evaluation.hpp"
#include "tests/trace/traced_project.hpp"

namespace clcheck::test {
namespace {

bool agrees(const TraceStep& traced, const HostStep& host) {
    const auto isListed = [&](const auto& expected) {
        return std::ranges::any_of(traced.operands, [&](const TraceOperand& operand) {
            return operand.expression == expected.first && operand.value == expected.second;
        });
    };
    return traced.launch == host.launch && traced.workItem[0] == host.item && traced.location.line == host.line &&
           traced.value == host.value && std::ranges::all_of(host.operands, isListed);
}

class RandomTraces : public TracedProject, public testing::WithParamInterface<unsigned> {
protected:
    RandomTraces() {
        write("stir.cl", host_.source);
        write("case.toml", host_.caseText);
    }

    void checkWorkItem(unsigned launch, unsigned item) {
        const Trace traced = trace(fmt::format("--checks race --work-item {} --launch {}", item, launch));
        std::vector<HostStep> expected;
        std::ranges::copy_if(host_.steps, std::back_inserter(expected),
                             [&](const HostStep& step) { return step.launch == launch && step.item == item; });
        EXPECT_TRUE(std::ranges::equal(traced.steps, expected, agrees)) << testing::PrintToString(stepsIn(traced));
    }

    /// The host's steps that this one can be, among those that lead to one of `parents`.
    [[nodiscard]] std::vector<int> matchesBehind(const TraceStep& step, const std::vector<int>& parents) const {
        std::vector<int> matches;
        for (const int parent : parents) {
            std::ranges::copy_if(host_.behind(parent, true), std::back_inserter(matches),
                                 [&](int index) { return agrees(step, host_.steps[index]); });
        }
        return matches;
    }

    void checkElement(unsigned element) {
        const std::string name = fmt::format("b[{}]", element);
        const Trace traced = trace("--checks race --element '" + name + "'");
        SCOPED_TRACE(testing::PrintToString(stepsIn(traced)));
        const int store = host_.lastStoreToB[element];
        ASSERT_FALSE(traced.steps.empty());
        if (store < 0) {
            EXPECT_EQ(traced.steps[0].launch, 0U);
            EXPECT_EQ(traced.steps[0].value, host_.inputs.at(name));
            return;
        }
        ASSERT_TRUE(agrees(traced.steps[0], host_.steps[store]));
        std::vector<std::vector<int>> path{{store}};
        std::set<unsigned> lines;
        for (const TraceStep& step : traced.steps) {
            if (const std::string_view lead = "the input "; step.remark.starts_with(lead)) {
                const std::size_t length = step.remark.find(']') + 1 - lead.size();
                EXPECT_EQ(step.value, host_.inputs.at(step.remark.substr(lead.size(), length)));
                continue;
            }
            ASSERT_LT(step.depth, path.size());
            path.resize(step.depth + 1);
            path.push_back(matchesBehind(step, path.back()));
            ASSERT_FALSE(path.back().empty()) << "line " << step.location.line << " does not lead to its parent";
            lines.insert(step.location.line);
        }
        constexpr std::size_t mostShown = 36;
        for (const int step : traced.steps.size() < mostShown ? host_.behind(store, false) : std::set<int>{}) {
            EXPECT_THAT(lines, testing::Contains(host_.steps[step].line));
        }
    }

    const HostEvaluation& host() const { return host_; }

private:
    HostEvaluation host_{GetParam()};
};

TEST_P(RandomTraces, AgreeWithAHostEvaluation) {
    SCOPED_TRACE(host().source);
    for (unsigned launch = 1; launch <= HostEvaluation::launches; ++launch) {
        checkWorkItem(launch, (GetParam() + 11 * launch) % HostEvaluation::workItems);
        checkElement((GetParam() + 13 * launch) % HostEvaluation::workItems);
    }
}

unsigned seedCount() {
    const char* text = std::getenv("CLCHECK_TEST_SEEDS");
    return text == nullptr ? 1 : std::stoul(text);
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomTraces, testing::Range(0U, seedCount()));

}  // namespace
}  // namespace clcheck::test
