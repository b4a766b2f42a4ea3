#include "tools/fix/objections/skipped_work.hpp"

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

/// A condition on the line that never held may be all that stands before the work.
bool hasRun(const CheckedRun& run, const std::string& file, unsigned number) {
    return std::ranges::any_of(run.result.coverage, [&](const LineCoverage& line) {
        bool holds = line.file == file && line.line == number && line.count > 0;
        for (std::size_t index = 0; holds && index < line.branches.size(); index += 2) {
            holds = line.branches[index] > 0;
        }
        return holds;
    });
}

}  // namespace

bool skipsAllWork(const Candidate& candidate, const CheckedRun& before, const CheckedRun& after) {
    const TextEdit& edit = candidate.edits.front();
    const auto runs = [&](unsigned line) { return hasRun(before, edit.file, line); };
    if (!before.result.coverage.empty() && !candidate.workLines.empty() &&
        std::ranges::none_of(candidate.workLines, runs)) {
        return true;
    }
    return !before.result.coverage.empty() &&
           untakenBranches(after, edit.file, candidate.line, std::ranges::count(edit.text, '\n')) >
               untakenBranches(before, edit.file, candidate.line, 0);
}

}  // namespace clcheck::fix
