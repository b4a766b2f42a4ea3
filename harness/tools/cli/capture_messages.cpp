#include "tools/cli/capture_messages.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>

#include "core/support/console.hpp"
#include "core/support/shell_word.hpp"
#include "core/support/text.hpp"

namespace clcheck {
namespace {

std::string whyNothingWasCaptured(const Session& session, const std::vector<RunResult>& runs) {
    std::uint64_t checked = 0;
    std::uint64_t mostOfOneKernel = 0;
    bool hasFaultyKernel = false;
    for (const RunResult& run : runs) {
        checked += run.checkedLaunches;
        mostOfOneKernel = std::max(mostOfOneKernel, run.checkedLaunches + run.uncheckedLaunches);
        hasFaultyKernel = hasFaultyKernel || (run.checkedLaunches != 0 && run.verdict == Verdict::Fail);
    }
    if (checked == 0) {
        return "no checked launch came to its end";
    }
    if (!session.captureRange.empty()) {
        return fmt::format("no launch of the range {} could be saved; the launches that were checked number {}",
                           session.captureRange, grouped(checked));
    }
    if (!session.captureLaunches.empty()) {
        return fmt::format("no launch with those numbers could be saved; no kernel got beyond launch {}",
                           grouped(mostOfOneKernel));
    }
    return fmt::format(
        "{}; to save launches whether they are faulty or not, add --capture-launches 1 or --capture-range 1-",
        hasFaultyKernel ? "no launch with a fault could be saved" : "no launch had a fault");
}

}  // namespace

void printCaptures(const Session& session, const std::string& folder, const std::vector<RunResult>& runs) {
    std::ifstream list(session.captureList());
    bool hasCaptures = false;
    for (std::string name; std::getline(list, name); hasCaptures = true) {
        printTo(stderr, "clcheck: captured {} for 'clcheck run' in {}\n",
                session.captureRange.empty() ? "a launch" : "a range of launches",
                shellPath(std::filesystem::path(folder) / name));
    }
    if (!hasCaptures && !folder.empty()) {
        printTo(stderr, "clcheck: warning: nothing was captured in {}: {}\n", folder,
                whyNothingWasCaptured(session, runs));
    }
}

}  // namespace clcheck
