// Writes the pages that browser_test.py opens, and the logs that ci/test-reports.sh validates, into the working
// directory.

#include <climits>

#include "debugging_runs.hpp"
#include "reports/merge.hpp"
#include "reports/report_files.hpp"
#include "sample_outputs.hpp"
#include "sample_runs.hpp"

namespace clcheck::test {
namespace {

/// Each is right but for a few scalars.
template <typename T>
OutputComparison flatOutput(const std::string& name, const std::vector<std::size_t>& shape, unsigned lanes, T right,
                            const std::map<std::size_t, T>& wrong) {
    return outputOf<T>(
        name, shape, lanes, [&](auto) { return right; },
        [&](auto at) { return wrong.contains(at) ? wrong.at(at) : right; });
}

RunResult runOfHardOutputs() {
    RunResult run{.caseName = "hard", .variant = "default", .device = "first device", .verdict = Verdict::Fail};
    run.outputs = {flatOutput<std::uint8_t>("alpha", {20, 30}, 4, 9, {{4 * 31, 10}, {4 * 95 + 3, 200}}),
                   flatOutput<float>("near", {20, 30}, 1, 1018, {{315, 1018.1F}}),
                   flatOutput<std::int32_t>("lowest", {20, 30}, 1, INT_MIN + 1, {{315, INT_MIN}}),
                   flatOutput<float>("tolerated", {20, 30}, 1, 1, {{315, 1.000001F}}),
                   flatOutput<std::uint8_t>("lone", {1080, 1920}, 1, 9,
                                            {{300 * 1920 + 1500, 10}, {301 * 1920 + 7, 10}, {700 * 1920 + 901, 10}})};
    return run;
}

RunResult unbuiltRun() {
    RunResult run = faultyRun();
    run.variant = "typo";
    run.reason = "found build-error";
    run.findings = {findingOf(Rule::BuildError, {"blur.cl", 2, 5, 3}, "unknown type name")};
    return run;
}

/// Two drivers of one processor. The second finds a fault in the variant that the first takes for sound.
std::vector<RunResult> runsOfTwoDrivers() {
    std::vector<SavedResults> files;
    for (const auto& [device, driver] : {std::pair("pthread-Xeon", "PoCL 3.1"), std::pair("Xeon", "Intel 2026")}) {
        RunResult faulty = faultyRun();
        faulty.device = device;
        faulty.driver = driver;
        RunResult other = faulty;
        other.variant = "other";
        if (files.empty()) {
            other.verdict = Verdict::Pass;
            other.findings.clear();
        }
        files.push_back({driver, {faulty, other}});
    }
    return mergeResults(std::move(files));
}

}  // namespace
}  // namespace clcheck::test

int main() {
    using namespace clcheck;
    using namespace clcheck::test;
    writeReports(galleryOfRuns(), {.html = "gallery.html", .sarif = "gallery.sarif"});
    writeReports(std::vector{debuggedRun(), unorderedHostRun(), unbuiltRun(), runOfHardOutputs()},
                 {.html = "debugging.html", .sarif = "debugging.sarif"});
    writeReports(std::vector{mutatedRun(), faultyRun()}, {.html = "mutants.html", .sarif = "mutants.sarif"});
    writeReports(runsOfTwoDrivers(), {.html = "drivers.html"});
    std::vector large{faultyRun()};
    large[0].outputs.push_back(noiseImage(2160, 3840));
    writeReports(large, {.html = "large.html"});
}
