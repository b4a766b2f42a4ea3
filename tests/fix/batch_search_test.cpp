#include "tools/fix/screen/batch_search.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

namespace clcheck::fix {
namespace {

/// Candidates at places of their own.
std::vector<Candidate> batchOf(std::size_t count) {
    std::vector<Candidate> batch;
    for (std::size_t index = 0; index < count; ++index) {
        batch.push_back({.edits = {{"k.cl", 10 * index, 1, "x"}}, .cost = 10});
    }
    return batch;
}

/// The last picks that the search took for right. `errorsOf` stands in for the device.
Picks searched(const std::vector<Candidate>& batch, const std::function<std::vector<double>(const Picks&)>& errorsOf) {
    Picks right;
    const auto loss = [&](const Picks& picks) {
        double sum = 0;
        for (const double error : errorsOf(picks)) {
            sum += std::abs(error) < 1e-6 ? 0 : 0.5 + std::abs(error) / (2 + 2 * std::abs(error));
        }
        return sum;
    };
    const auto holds = [&](const Picks& picks) {
        right = picks;
        return true;
    };
    searchBatch(batch, SwitchedSource(batch), {loss, errorsOf, holds});
    return right;
}

bool isPicked(const Picks& picks, std::size_t candidate) {
    return std::ranges::count(picks, candidate, &Pick::candidate) > 0;
}

TEST(BatchSearch, FitsAFactorAndWritesItShort) {
    std::vector<Candidate> batch = batchOf(1);
    batch[0].numberKind = NumberKind::Float;
    batch[0].number = 0.5;
    const Picks right = searched(batch, [](const Picks& picks) {
        const double factor = picks.empty() ? 0.5 : picks[0].number;
        return std::vector{factor - 0.587, 3 * (factor - 0.587)};
    });
    EXPECT_EQ(right, (Picks{{0, 0.587}}));
}

TEST(BatchSearch, CombinesEditsThatEachFixAPart) {
    const Picks right = searched(batchOf(5), [](const Picks& picks) {
        return std::vector<double>{isPicked(picks, 1) ? 0.0 : 1.0, isPicked(picks, 3) ? 0.0 : 1.0};
    });
    EXPECT_EQ(right, (Picks{{1}, {3}}));
}

TEST(BatchSearch, TriesPairsOfEditsThatSteerControl) {
    std::vector<Candidate> batch = batchOf(4);
    batch[0].steersControl = batch[2].steersControl = true;
    const Picks right = searched(batch, [](const Picks& picks) {
        return std::vector<double>{isPicked(picks, 0) && isPicked(picks, 2) ? 0.0 : 1.0};
    });
    EXPECT_EQ(right, (Picks{{0}, {2}}));
}

}  // namespace
}  // namespace clcheck::fix
