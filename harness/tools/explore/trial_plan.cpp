#include "tools/explore/trial_plan.hpp"

#include <algorithm>
#include <set>

#include "tools/explore/constraints.hpp"
#include "tools/explore/param_mutation.hpp"
#include "tools/explore/trial.hpp"

namespace clcheck {
namespace {

class TrialPlanner {
public:
    TrialPlanner(const SearchSpace& space, Overrides start, std::uint64_t seed, std::size_t count)
        : space_(space), start_(std::move(start)), dice_(streamKey(seed, "explore")), count_(count) {
        seen_.insert(start_.asOptions());
    }

    std::vector<Overrides> plan() {
        constexpr std::size_t roundsOfSingleChanges = 64;
        Overrides edges = start_;
        edges.edges = edges.edges || space_.variesData();
        add(edges, largestBulk);
        for (std::size_t round = 0; round < roundsOfSingleChanges; ++round) {
            for (const auto& searched : space_.params()) {
                if (round < searched.values.size()) {
                    add(withParamNear(space_, start_, searched, searched.values[round]), largestBulk);
                }
            }
            if (space_.variesGroups() && round < 6) {
                add(withRandomGroup(space_, start_, dice_), largestBulk);
            }
            if (round % 3 == 2) {
                add(mixture(), mixtureBulk);
            }
        }
        for (std::size_t attempt = 0; attempt / 20 < count_ && trials_.size() < count_; ++attempt) {
            add(mixture(), mixtureBulk);
        }
        return std::move(trials_);
    }

private:
    static constexpr double mixtureBulk = 1 << 16;

    void add(const Overrides& trial, double mostBulk) {
        if (trials_.size() == count_ || !seen_.insert(trial.asOptions()).second) {
            return;
        }
        const auto variant = space_.instantiate(trial);
        if (variant && bulkOf(*variant) <= std::max(mostBulk, 4 * bulkOf(space_.original()))) {
            trials_.push_back(trial);
        }
    }

    Overrides mixture() {
        Overrides trial = start_;
        for (const auto& searched : space_.params()) {
            if (dice_.below(4) != 0) {
                trial = withParam(trial, searched, searched.values[dice_.below(searched.values.size())]);
            }
        }
        trial = withConstraintsMet(space_, std::move(trial), [](const std::string&) { return true; });
        if (space_.variesData()) {
            trial.seed = 2 + dice_.below(9998);
            trial.edges = trial.edges || dice_.below(2) == 0;
        }
        return space_.variesGroups() && dice_.below(2) == 0 ? withRandomGroup(space_, trial, dice_) : trial;
    }

    const SearchSpace& space_;
    Overrides start_;
    Dice dice_;
    std::size_t count_;
    std::set<std::vector<std::string>> seen_;
    std::vector<Overrides> trials_;
};

/// Small telling values, and ever smaller steps down from `current`, which close in on a threshold.
std::set<std::int64_t> valuesBelow(const SearchedParam& searched, std::int64_t current) {
    std::set<std::int64_t> values(searched.values.begin(), searched.values.end());
    for (std::int64_t step = current / 2; step > 0; step /= 2) {
        const std::int64_t value = current - step;
        values.insert(value - value % searched.param.legal.multipleOf);
    }
    values.insert(searched.param.value);
    std::erase_if(values, [&](std::int64_t value) { return value < 0 || value >= current; });
    return values;
}

}  // namespace

double bulkOf(const Variant& variant) {
    const auto product = [](const Shape& shape) {
        double volume = 1;
        for (const std::size_t size : shape) {
            volume *= static_cast<double>(size);
        }
        return volume;
    };
    double bulk = 0;
    for (const auto& launch : variant.launches) {
        bulk = std::max(bulk, product(launch.global));
    }
    for (const auto& argument : variant.arguments) {
        if (const auto* buffer = std::get_if<BufferSpec>(&argument.form)) {
            bulk = std::max(bulk, product(buffer->shape));
        }
    }
    return bulk;
}

std::vector<Overrides> planTrials(const SearchSpace& space, std::uint64_t seed, std::size_t count) {
    return TrialPlanner(space, space.start(), seed, count).plan();
}

std::vector<Overrides> openingTrials(const SearchSpace& space, std::uint64_t seed) {
    constexpr std::size_t smallOddInputs = 8;
    constexpr double bulkOfSmallCase = 1024;
    const std::size_t count = 64 * (space.params().size() + 1);
    Dice dice(streamKey(seed, "opening"));
    std::vector<Overrides> trials;
    while (trials.size() < smallOddInputs) {
        trials.push_back(withSmallOddSizes(space, dice));
    }
    const Overrides small = trials.front();
    const auto smallVariant = space.instantiate(small);
    const bool isLarge =
        bulkOf(space.original()) > bulkOfSmallCase && smallVariant && bulkOf(*smallVariant) < bulkOf(space.original());
    // A sample that has a `refill` may hold a header that no generated contents have.
    Overrides unrefilled = space.start();
    unrefilled.refill = space.given().refill;
    trials.insert(isLarge ? trials.end() : trials.begin(), {space.start(), unrefilled});
    if (isLarge) {
        std::ranges::move(TrialPlanner(space, small, seed, count).plan(), std::back_inserter(trials));
    }
    std::ranges::move(planTrials(space, seed, count), std::back_inserter(trials));
    return trials;
}

std::vector<Overrides> simplerTrials(const SearchSpace& space, const Overrides& trial) {
    std::vector<Overrides> trials(4, trial);
    trials[0].local = space.given().local;
    trials[1].edges = space.given().edges;
    trials[2].seed = space.given().seed;
    trials[3].refill = space.given().refill;
    for (const auto& searched : space.params()) {
        if (!searched.isSize) {
            trials.push_back(withParam(trial, searched, searched.param.value));
        }
    }
    for (const auto& searched : space.params()) {
        for (const std::int64_t value : valuesBelow(searched, searched.isSize ? searched.valueIn(trial) : 0)) {
            // Constraints may move other params too, but no size may grow.
            const Overrides near = withParamNear(space, trial, searched, value);
            const bool isSmaller = std::ranges::all_of(space.params(), [&](const SearchedParam& other) {
                return !other.isSize || other.valueIn(near) <= other.valueIn(trial);
            });
            trials.push_back(isSmaller && searched.valueIn(near) < searched.valueIn(trial)
                                 ? near
                                 : withParam(trial, searched, value));
            trials.back().ignoreExpected = space.start().ignoreExpected;
        }
    }
    std::erase_if(trials, [&](const Overrides& simpler) {
        return fingerprintOf(simpler) == fingerprintOf(trial) || !space.instantiate(simpler);
    });
    return trials;
}

std::vector<Overrides> otherGroupTrials(const SearchSpace& space) {
    std::vector<Overrides> trials(2, space.start());
    for (const std::size_t side : space.fixedGroup()) {
        trials[0].local.push_back(std::max<std::size_t>(side / 2, 1));
        trials[1].local.push_back(side * 2);
    }
    std::erase_if(
        trials, [&](const Overrides& trial) { return trial.local == space.fixedGroup() || !space.instantiate(trial); });
    return trials;
}

}  // namespace clcheck
