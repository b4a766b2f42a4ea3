#include "tools/cli/suppression_options.hpp"

#include "core/support/console.hpp"
#include "core/support/text.hpp"
#include "reports/accept_findings.hpp"
#include "reports/unmatched_suppressions.hpp"

namespace clcheck {

void addWriteSuppressionsOption(Command& command, std::string& file) {
    command.option("--write-suppressions", "FILE", "Add this run's findings to a suppression file", file);
}

void checkNewSuppressions(const std::string& file) {
    if (!file.empty()) {
        acceptFindings({}, file);
    }
}

void writeNewSuppressions(std::span<const RunResult> runs, const std::string& file) {
    if (!file.empty()) {
        printTo(stderr, "clcheck: added {} to {}\n", counted(acceptFindings(runs, file), "suppression"), file);
    }
}

void printUnmatchedSuppressions(std::span<const RunResult> runs, const std::vector<Suppression>& entries) {
    for (const std::string& line : unmatchedSuppressionsInWords(runs, entries)) {
        printTo(stderr, "clcheck: {}\n", line);
    }
}

}  // namespace clcheck
