// Compares the ledger with the definition of a race, over every short sequence of accesses and of the barriers of
// groups and sub-groups.
#include <gtest/gtest.h>

#include <algorithm>
#include <string>
#include <vector>

#include "tests/race_cells/host_cell.hpp"

namespace clcheck::oracle {
namespace {

/// Groups have two sub-groups of two work-items.
constexpr unsigned span = 4;

struct Entered {
    unsigned item = 0;
    unsigned what = 0;
    unsigned round = 0;
    unsigned step = 0;

    [[nodiscard]] unsigned group() const { return item / (span + 1); }
    [[nodiscard]] unsigned subGroup() const { return item % (span + 1) / 2; }
};

constexpr unsigned writeOf(unsigned value) {
    return CLC_WRITE | value << CLC_WHAT_HASH_SHIFT;
}

constexpr unsigned atomicOf(unsigned scope) {
    return CLC_ATOMIC | scope << CLC_WHAT_SCOPE_SHIFT;
}

bool conflicts(const Entered& first, const Entered& second) {
    const bool sharesGroup = first.group() == second.group();
    const bool sharesSubGroup = sharesGroup && first.subGroup() == second.subGroup();
    if (first.item == second.item || (sharesGroup && first.round != second.round) ||
        (sharesSubGroup && first.step != second.step)) {
        return false;
    }
    if (CLC_KINDS_IN(first.what) == CLC_ATOMIC && CLC_KINDS_IN(second.what) == CLC_ATOMIC) {
        const unsigned needed =
            sharesSubGroup ? CLC_SCOPE_SUB_GROUP : (sharesGroup ? CLC_SCOPE_GROUP : CLC_SCOPE_DEVICE);
        return std::min(CLC_SCOPE_IN(first.what), CLC_SCOPE_IN(second.what)) < needed;
    }
    return first.what != second.what || first.what == CLC_MIXED;
}

class LedgerSearch {
public:
    LedgerSearch(std::vector<unsigned> items, std::vector<unsigned> whats, std::size_t length)
        : items_(std::move(items)), whats_(std::move(whats)), length_(length) {}

    /// Gives how many sequences it has tried.
    std::uint64_t run() {
        extend({});
        return tried_;
    }

private:
    struct State {
        std::array<ulong, 1 + 4 * CLC_ENTRY_WORDS> ledger{};
        std::array<unsigned, 2> rounds{};
        std::array<std::array<unsigned, 2>, 2> steps{};
    };

    /// Each access may be preceded by a barrier of its group or of its sub-group.
    void extend(const State& state) {
        for (const unsigned item : history_.size() < length_ ? items_ : std::vector<unsigned>{}) {
            for (unsigned barrier = 0; barrier < 3; ++barrier) {
                State next = state;
                Entered access{item};
                access.round = next.rounds[access.group()] += barrier == 1 ? 1 : 0;
                access.step = next.steps[access.group()][access.subGroup()] += barrier == 2 ? 1 : 0;
                for (const unsigned what : testing::Test::HasFailure() ? std::vector<unsigned>{} : whats_) {
                    access.what = what;
                    history_.push_back(access);
                    enter(next);
                    history_.pop_back();
                }
            }
        }
    }

    void enter(State state) {
        ++tried_;
        const Entered access = history_.back();
        clc_order order{
            access.item, access.group() * (span + 1), span, access.subGroup(), access.round, access.step, {}, {}};
        order.fenced_round[CLC_GLOBAL_MEMORY] = access.round;
        order.fenced_step[CLC_GLOBAL_MEMORY] = access.step;
        std::optional<Report> report;
        const auto site = static_cast<uint>(history_.size() - 1);
        touchLedger(report, 0, 0, &order, state.ledger.data(), 4, CLC_GLOBAL_MEMORY,
                    access.what | site << CLC_WHAT_SITE_SHIFT, false, 0);
        if (report) {
            const Entered& named = history_.at(report->otherSite);
            ASSERT_TRUE(named.item == report->otherItem && conflicts(named, access)) << listed();
            ASSERT_TRUE(report->conflict != CLC_RACE_IN_SUB_GROUP ||
                        (named.group() == access.group() && named.subGroup() == access.subGroup()))
                << listed();
            return;
        }
        // A value that has been overwritten can be forgotten, and with it a race against the value that replaced it.
        const bool repeatsValue =
            CLC_KINDS_IN(access.what) == CLC_WRITE && std::ranges::count(history_, access.what, &Entered::what) > 2;
        const bool races = std::any_of(history_.begin(), history_.end() - 1,
                                       [&](const Entered& other) { return conflicts(other, access); });
        ASSERT_TRUE(!races || repeatsValue) << listed();
        if (!races) {
            extend(state);
        }
    }

    [[nodiscard]] std::string listed() const {
        std::string text;
        for (const Entered& access : history_) {
            text += "work-item " + std::to_string(access.item) + " in round " + std::to_string(access.round) +
                    ", step " + std::to_string(access.step) + ": " + std::to_string(access.what) + "\n";
        }
        return text;
    }

    std::vector<unsigned> items_;
    std::vector<unsigned> whats_;
    std::size_t length_;
    std::vector<Entered> history_;
    std::uint64_t tried_ = 0;
};

TEST(Ledger, AgreesWithTheOracleOnPlainAccesses) {
    EXPECT_GT(LedgerSearch({0, 1, 2, 5}, {CLC_READ, writeOf(1), writeOf(2), CLC_MIXED}, 4).run(), 500'000U);
}

TEST(Ledger, RemembersTheReaderThatIsLeastOrdered) {
    EXPECT_GT(LedgerSearch({0, 1, 2, 5}, {CLC_READ, CLC_MIXED}, 5).run(), 500'000U);
}

TEST(Ledger, AgreesWithTheOracleOnScopes) {
    EXPECT_GT(LedgerSearch({0, 1, 2, 5}, {CLC_MIXED, atomicOf(CLC_SCOPE_GROUP), atomicOf(CLC_SCOPE_DEVICE)}, 4).run(),
              200'000U);
}

}  // namespace
}  // namespace clcheck::oracle
