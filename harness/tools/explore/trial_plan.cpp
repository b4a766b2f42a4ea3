#include "tools/explore/trial_plan.hpp"

#include <algorithm>
#include <set>

#include "cases/data/generate.hpp"

namespace clcheck {
namespace {

/// A rough measure of how long a variant takes.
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

Overrides withParam(Overrides trial, const SearchedParam& searched, std::int64_t value) {
    trial.params[searched.param.name] = std::to_string(value);
    if (value == searched.param.value) {
        trial.params.erase(searched.param.name);
    }
    return trial;
}

class TrialPlanner {
public:
    TrialPlanner(const SearchSpace& space, Overrides start, std::uint64_t seed, std::size_t count)
        : space_(space),
          start_(std::move(start)),
          params_(space.params()),
          key_(streamKey(seed, "explore")),
          count_(count) {
        seen_.insert(start_.asOptions());
        const Overrides given = space.start();
        std::erase_if(params_, [&](const SearchedParam& searched) {
            return start_.params.contains(searched.param.name) && !given.params.contains(searched.param.name);
        });
    }

    std::vector<Overrides> plan() {
        constexpr std::size_t roundsOfSingleChanges = 64;
        Overrides edges = start_;
        edges.edges = edges.edges || space_.variesData();
        add(edges, singleChangeBulk);
        for (std::size_t round = 0; round < roundsOfSingleChanges; ++round) {
            for (const auto& searched : params_) {
                if (round < searched.values.size()) {
                    add(withParam(start_, searched, searched.values[round]), singleChangeBulk);
                }
            }
            if (space_.variesGroups() && round < 6) {
                add(withRandomGroup(start_), singleChangeBulk);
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
    static constexpr double singleChangeBulk = 1 << 20;
    static constexpr double mixtureBulk = 1 << 16;

    std::size_t below(std::size_t limit) { return randomBits(key_, draws_++) % limit; }

    void add(const Overrides& trial, double largestBulk) {
        if (trials_.size() == count_ || !seen_.insert(trial.asOptions()).second) {
            return;
        }
        const auto variant = space_.instantiate(trial);
        if (variant && bulkOf(*variant) <= std::max(largestBulk, 4 * bulkOf(space_.original()))) {
            trials_.push_back(trial);
        }
    }

    Overrides withRandomGroup(Overrides trial) {
        // Every GPU of the last decade allows this many.
        std::size_t room = 256;
        const auto variant = space_.instantiate(trial);
        for (const std::size_t size : variant ? variant->launches.front().global : Shape{}) {
            Shape divisors;
            for (std::size_t side = 1; side <= std::min(size, room); ++side) {
                if (size % side == 0) {
                    divisors.push_back(side);
                }
            }
            room /= trial.local.emplace_back(divisors[below(divisors.size())]);
        }
        return trial;
    }

    Overrides mixture() {
        Overrides trial = start_;
        for (const auto& searched : params_) {
            if (below(4) != 0) {
                trial = withParam(trial, searched, searched.values[below(searched.values.size())]);
            }
        }
        if (space_.variesData()) {
            trial.seed = 2 + below(9998);
            trial.edges = trial.edges || below(2) == 0;
        }
        return space_.variesGroups() && below(2) == 0 ? withRandomGroup(trial) : trial;
    }

    const SearchSpace& space_;
    Overrides start_;
    std::vector<SearchedParam> params_;  ///< Those that the start has not changed.
    std::uint64_t key_;
    std::size_t count_;
    std::uint64_t draws_ = 0;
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

std::vector<Overrides> planTrials(const SearchSpace& space, std::uint64_t seed, std::size_t count) {
    return TrialPlanner(space, space.start(), seed, count).plan();
}

std::vector<Overrides> trialsNear(const SearchSpace& space, const Overrides& trial, std::uint64_t seed,
                                  std::size_t count) {
    return TrialPlanner(space, trial, seed, count).plan();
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
        const auto set = trial.params.find(searched.param.name);
        const std::int64_t current = set == trial.params.end() ? searched.param.value : std::stoll(set->second);
        for (const std::int64_t value : valuesBelow(searched, searched.isSize ? current : 0)) {
            trials.push_back(withParam(trial, searched, value));
            trials.back().ignoreExpected = space.start().ignoreExpected;
        }
    }
    std::erase_if(trials, [&](const Overrides& simpler) {
        return simpler.asOptions() == trial.asOptions() || !space.instantiate(simpler);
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
