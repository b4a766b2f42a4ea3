#include "reports/merge.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace clcheck {

std::vector<RunResult> mergeResults(std::vector<SavedResults> files) {
    const auto keyOf = [](const RunResult& run) { return std::array{run.caseName, run.variant, run.device}; };
    std::set<std::array<std::string, 3>> seen;
    std::map<std::string, std::size_t> caseOrder;
    std::vector<RunResult> merged;
    for (SavedResults& file : files) {
        std::set<std::string> repeatedDevices;
        for (const RunResult& run : file.runs) {
            if (seen.contains(keyOf(run))) {
                repeatedDevices.insert(run.device);
            }
        }
        for (RunResult& run : file.runs) {
            if (repeatedDevices.contains(run.device)) {
                run.device += " (" + file.origin + ")";
            }
            seen.insert(keyOf(run));
            caseOrder.try_emplace(run.caseName, caseOrder.size());
            merged.push_back(std::move(run));
        }
    }
    std::stable_sort(merged.begin(), merged.end(), [&](const RunResult& left, const RunResult& right) {
        return caseOrder[left.caseName] < caseOrder[right.caseName];
    });
    return merged;
}

}  // namespace clcheck
