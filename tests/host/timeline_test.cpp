#include <fmt/format.h>

#include "model_fixture.hpp"

namespace clcheck::host {
namespace {

class Timelines : public ModelTest {
protected:
    /// Each entry's queue, the entries that it follows, and a mark on the two that nothing orders.
    std::vector<std::string> onlyTimeline() {
        EXPECT_EQ(findings.size(), 1U);
        std::vector<std::string> lines;
        for (const TimelineEntry& entry : findings.at(0).timeline) {
            lines.push_back(
                fmt::format("{}<{}>{}", entry.queue, fmt::join(entry.after, ","), entry.isUnordered ? "!" : ""));
        }
        return lines;
    }
};

TEST_F(Timelines, ShowQueuesEventsAndWaitsButNoImpliedOrder) {
    const void* one = newQueue();
    const void* other = newQueue();
    waitFor(touch(one, Touch::Way::Write, {0, 8}));
    const void* event = touch(one, Touch::Way::Write, {8, 16});
    touch(one, Touch::Way::Write, {16, 24});
    touch(other, Touch::Way::Read, {8, 16}, {event});
    touch(other, Touch::Way::Read, {16, 24});
    EXPECT_THAT(onlyTimeline(),
                testing::ElementsAre("queue 1<>", "<0>", "queue 1<1>", "queue 1<2>!", "queue 2<2>", "queue 2<4>!"));
}

TEST_F(Timelines, KeepAFirstCommandFromLongAgoAndStayShort) {
    const void* one = newQueue();
    const void* other = newQueue();
    touch(one, Touch::Way::Write, {0, 8});
    for (int count = 0; count < 100; ++count) {
        enqueue({.queue = other});
    }
    touch(other, Touch::Way::Read, {0, 8});
    const std::vector<std::string> lines = onlyTimeline();
    ASSERT_EQ(lines.size(), 8U);
    EXPECT_EQ(lines.front(), "queue 1<>!");
    EXPECT_EQ(lines[4], "queue 2<3>") << "the order holds across what is left out";
    EXPECT_EQ(lines.back(), "queue 2<6>!");
}

TEST_F(Timelines, EndWithTheFreeThatCameTooEarly) {
    enqueue({.queue = newQueue(), .transfers = {{.host = Region(process.span()), .fillsHost = true}}});
    checker.free(process.span().begin, {});
    EXPECT_THAT(onlyTimeline(), testing::ElementsAre("queue 1<>!", "<>!"));
    EXPECT_EQ(findings[0].timeline[1].name, "the host frees the memory");
}

}  // namespace
}  // namespace clcheck::host
