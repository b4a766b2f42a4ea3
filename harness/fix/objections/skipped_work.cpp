#include "fix/objections/skipped_work.hpp"

#include <algorithm>

namespace clcheck::fix {
namespace {

std::ptrdiff_t untakenBranches(const CheckedRun& run, const std::string& file, unsigned first, std::ptrdiff_t more) {
    std::ptrdiff_t count = 0;
    for (const LineCoverage& line : run.result.coverage) {
        if (line.file == file && line.line >= first && line.line <= first + more) {
            count += std::ranges::count(line.branches, 0U);
        }
    }
    return count;
}

}  // namespace

bool skipsAllWork(const Candidate& candidate, const CheckedRun& before, const CheckedRun& after) {
    const TextEdit& edit = candidate.edits.front();
    return !before.result.coverage.empty() &&
           untakenBranches(after, edit.file, candidate.line, std::ranges::count(edit.text, '\n')) >
               untakenBranches(before, edit.file, candidate.line, 0);
}

}  // namespace clcheck::fix
