#pragma once

#include <map>
#include <unordered_set>

#include "tools/explore/trial.hpp"

namespace clcheck {

enum class News {
    None,
    Counts,  ///< A line or a branch ran about as often as it has not before.
    Code,    ///< It reached a new line or branch, or came closer to one.
};

/// What the inputs of a search have made the kernels do.
class Feedback {
public:
    News add(const TrialOutcome& outcome);
    /// Whether its operands have been equal, and also less and greater. Between two variables one of those will do,
    /// since they are often a loop's counter and its end.
    [[nodiscard]] bool hasGoneAllWays(const Comparison& comparison) const;

private:
    void note(std::uint64_t feature, News worth);
    void addCount(std::uint64_t place, std::uint64_t count);
    void addComparison(const Comparison& comparison);
    void noteDistance(std::uint64_t measure, int distance);

    std::unordered_set<std::uint64_t> features_;
    std::map<std::uint64_t, int> leastDistances_;
    News news_ = News::None;
};

}  // namespace clcheck
