// Compares the race cell with the definition of a race, over every short sequence of accesses and barriers.
#include <gtest/gtest.h>

#include <algorithm>
#include <string>
#include <vector>

#include "tests/race_cells/host_cell.hpp"

namespace clcheck::oracle {
namespace {

constexpr unsigned itemBits = 8;
constexpr unsigned groupSize = 3;

struct Access {
    unsigned group = 0;
    unsigned item = 0;
    unsigned kinds = 0;
    unsigned value = 0;
    unsigned barriers = 0;
    unsigned fences = 0;
    unsigned fencedAt = 0;

    [[nodiscard]] unsigned number() const { return group * (groupSize + 1) + item; }
};

bool races(const Access& first, const Access& second) {
    const bool isOrdered = first.group == second.group && (first.item == second.item || first.fences != second.fences);
    return !isOrdered && (first.kinds != second.kinds || first.kinds == CLC_MIXED || first.value != second.value);
}

/// A race that none of the forms of correct code can excuse.
bool isBeyondDoubt(const Access& first, const Access& second, const std::vector<Access>& all) {
    const bool hasBarrier = first.group == second.group && first.barriers != second.barriers;
    const Access& write = (first.kinds & CLC_WRITE) != 0 ? first : second;
    const bool isRepeated = std::ranges::any_of(all, [&](const Access& other) {
        return other.kinds == CLC_WRITE && other.value == write.value && other.number() != write.number();
    });
    const unsigned kinds = first.kinds | second.kinds;
    return races(first, second) && !hasBarrier && kinds != (CLC_READ | CLC_ATOMIC) &&
           !(kinds == (CLC_READ | CLC_WRITE) && isRepeated);
}

class Search {
public:
    Search(bool isLocal, std::vector<Access> parties, std::size_t length)
        : isLocal_(isLocal), parties_(std::move(parties)), length_(length) {}

    /// Gives how many sequences it has tried.
    std::uint64_t run() {
        extend({});
        return tried_;
    }

private:
    struct State {
        std::array<ulong, 3> cell{};
        std::array<Access, 2> clocks{};
        bool hasRaced = false;
        bool hasError = false;
    };

    /// Each access may be preceded by a barrier of its group, with or without a fence.
    void extend(const State& state) {
        for (Access access : history_.size() < length_ && !state.hasError ? parties_ : std::vector<Access>{}) {
            for (unsigned barrier = 0; barrier < (isLocal_ ? 2 : 3); ++barrier) {
                State next = state;
                Access& clock = next.clocks[access.group];
                clock.barriers += barrier != 0 ? 1 : 0;
                clock.fences += barrier == 1 ? 1 : 0;
                clock.fencedAt = barrier == 1 ? clock.barriers : clock.fencedAt;
                std::tie(access.barriers, access.fences, access.fencedAt) =
                    std::tie(clock.barriers, clock.fences, clock.fencedAt);
                for (const auto& [kinds, value] :
                     {std::pair{CLC_READ, 0}, {CLC_WRITE, 1}, {CLC_WRITE, 2}, {CLC_ATOMIC, 0}, {CLC_MIXED, 0}}) {
                    std::tie(access.kinds, access.value) = std::pair(kinds, value);
                    history_.push_back(access);
                    if (!testing::Test::HasFailure()) {
                        step(next);
                    }
                    history_.pop_back();
                }
            }
        }
    }

    void step(State state) {
        ++tried_;
        const Access access = history_.back();
        const ulong tick = ulong{1} << (CLC_ITEM_SHIFT + itemBits);
        const clc_clock clock{access.barriers * tick, access.fencedAt * tick,         tick,
                              access.number(),        access.group * (groupSize + 1), groupSize,
                              (1U << itemBits) - 1};
        std::optional<Report> report;
        const auto site = static_cast<uint>(history_.size() - 1);
        (isLocal_ ? touchLocalCell : touchGlobalCell)(report, 0, 0, clock, state.cell.data(), access.kinds,
                                                      access.value, false, site, 0);

        const bool racesNow = std::ranges::any_of(history_, [&](const Access& other) { return races(other, access); });
        const bool isError = report && report->conflict < CLC_RACE_FIRST_WARNING;
        if (!state.hasRaced) {
            ASSERT_EQ(report.has_value(), racesNow) << listed();
            ASSERT_TRUE(!report || namesARace(*report)) << listed() << "names access " << report->otherSite;
        }
        ASSERT_TRUE(!isError || racesNow) << listed();
        state.hasRaced = state.hasRaced || racesNow;
        state.hasError = isError;
        const bool isCertain =
            std::ranges::any_of(history_, [&](const Access& other) { return isBeyondDoubt(other, access, history_); });
        ASSERT_TRUE(isError || !isCertain) << listed() << "is no error";
        extend(state);
    }

    /// Of a work-item's several writes, the cell names the last, even if an earlier one has the other value.
    [[nodiscard]] bool namesARace(const Report& report) const {
        const Access& named = history_.at(report.otherSite);
        const auto standsFor = [&](const Access& other) {
            return &other == &named ||
                   (named.kinds == CLC_WRITE && (other.kinds & CLC_MIXED) != 0 && other.group == named.group);
        };
        return named.number() == report.otherItem && named.number() != history_.back().number() &&
               std::ranges::any_of(
                   history_, [&](const Access& other) { return standsFor(other) && races(other, history_.back()); });
    }

    [[nodiscard]] std::string listed() const {
        std::string text;
        for (const Access& access : history_) {
            text += "work-item " + std::to_string(access.number()) + " after " + std::to_string(access.barriers) +
                    " barriers and " + std::to_string(access.fences) + " fences: kinds " +
                    std::to_string(access.kinds) + ", value " + std::to_string(access.value) + "\n";
        }
        return text;
    }

    bool isLocal_;
    std::vector<Access> parties_;
    std::size_t length_;
    std::vector<Access> history_;
    std::uint64_t tried_ = 0;
};

TEST(RaceModel, AgreesWithTheOracleInLocalMemory) {
    EXPECT_GT(Search(true, {{0, 0}, {0, 1}, {0, 2}}, 5).run(), 5'000'000U);
}

TEST(RaceModel, AgreesWithTheOracleInGlobalMemory) {
    EXPECT_GT(Search(false, {{0, 0}, {0, 1}, {1, 0}, {1, 1}}, 4).run(), 500'000U);
}

TEST(RaceModel, AgreesWithTheOracleBetweenGlobalFences) {
    EXPECT_GT(Search(false, {{0, 0}, {0, 1}}, 5).run(), 5'000'000U);
}

}  // namespace
}  // namespace clcheck::oracle
