#include "core/support/nearest_name.hpp"

#include <algorithm>
#include <cctype>

namespace clcheck {
namespace {

constexpr std::size_t longestComparedName = 64;

std::string folded(std::string_view name) {
    std::string result(name.substr(0, longestComparedName));
    for (char& letter : result) {
        letter = letter == '_' ? '-' : static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    }
    return result;
}

/// Insertions, deletions, replacements and swaps of neighbours each count as one.
std::size_t editDistance(const std::string& from, const std::string& to) {
    std::vector<std::vector<std::size_t>> cost(from.size() + 1, std::vector<std::size_t>(to.size() + 1));
    for (std::size_t i = 0; i <= from.size(); ++i) {
        for (std::size_t j = 0; j <= to.size(); ++j) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            const std::size_t replace = cost[i - 1][j - 1] + (from[i - 1] == to[j - 1] ? 0 : 1);
            cost[i][j] = std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1, replace});
            if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1]) {
                cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
            }
        }
    }
    return cost[from.size()][to.size()];
}

}  // namespace

std::string suggestName(std::string_view given, const std::vector<std::string>& known) {
    const std::string wanted = folded(given);
    const std::size_t limit = std::max<std::size_t>(1, (wanted.size() + 1) / 3);
    const std::string* nearest = nullptr;
    std::size_t least = limit + 1;
    std::string all;
    for (const auto& name : known) {
        const std::string candidate = folded(name);
        const bool abbreviates = std::min(wanted.size(), candidate.size()) >= 3 &&
                                 (candidate.starts_with(wanted) || wanted.starts_with(candidate));
        const std::size_t distance = std::min(editDistance(wanted, candidate), abbreviates ? limit : limit + 1);
        if (distance < least) {
            least = distance;
            nearest = &name;
        }
        all += (all.empty() ? "" : ", ") + name;
    }
    if (nearest != nullptr) {
        return "did you mean '" + *nearest + "'?";
    }
    return known.empty() ? "there are none" : "choose from: " + all;
}

}  // namespace clcheck
