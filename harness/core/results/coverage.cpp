#include "core/results/coverage.hpp"

#include <algorithm>

namespace clcheck {

void addCoverage(std::vector<LineCoverage>& all, const std::vector<LineCoverage>& more, bool areCounted) {
    for (const LineCoverage& line : more) {
        const auto known = std::ranges::lower_bound(all, fileAndLineOf(line), {}, fileAndLineOf);
        if (known == all.end() || fileAndLineOf(*known) != fileAndLineOf(line)) {
            all.insert(known, line);
            continue;
        }
        known->count = areCounted ? known->count + line.count : std::max(known->count, line.count);
        known->branches.resize(std::max(known->branches.size(), line.branches.size()));
        std::ranges::transform(line.branches, known->branches, known->branches.begin(), std::plus{});
    }
}

}  // namespace clcheck
