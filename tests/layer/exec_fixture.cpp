#include "exec_fixture.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "reports/results_json.hpp"

namespace clcheck {
namespace {

Words joined(std::initializer_list<Words> parts) {
    Words all;
    for (const Words& part : parts) {
        all.insert(all.end(), part.begin(), part.end());
    }
    return all;
}

}  // namespace

Words ExecResult::findings() const {
    Words found;
    for (const RunResult& run : runs) {
        for (const Finding& finding : run.findings) {
            found.push_back(fmt::format("{} {}:{} x{}", finding.severity == Severity::Error ? "error" : "warning",
                                        nameOf(finding.kind), finding.location.line, finding.count));
        }
    }
    return found;
}

std::string ExecResult::lastLine() const {
    return errors.substr(errors.rfind('\n', errors.size() - 2) + 1);
}

ExecResult Exec::clcheck(const std::string& command, const Words& arguments, const Words& prefix) {
    const std::string json = path("results.json");
    std::filesystem::remove(json);
    ExecResult result{runProcess(joined({prefix, {CLCHECK_PROGRAM, command, "--json", json}, arguments}))};
    if (std::filesystem::exists(json)) {
        result.runs = resultsFromJson(readFile(json), json);
    }
    return result;
}

ExecResult Exec::exec(const Words& scenario, const Words& options, const Words& prefix) {
    // A deadlock fails the test instead of hanging it.
    return clcheck("exec", joined({{"--timeout", "300"}, options, {"--", LAYER_HOST}, scenario}), prefix);
}

ExecResult Exec::expectInvisible(const Words& scenario, std::uint64_t launches) {
    const ProcessResult plain = runProcess(joined({{LAYER_HOST}, scenario}));
    ExecResult checked = exec(scenario);
    EXPECT_EQ(plain.status, 0) << plain.errors;
    EXPECT_EQ(checked.status, 0) << checked.errors;
    EXPECT_NE(plain.output, "");
    EXPECT_EQ(checked.output, plain.output);
    EXPECT_THAT(checked.findings(), testing::IsEmpty()) << checked.errors;
    EXPECT_THAT(checked.lastLine(),
                testing::ContainsRegex(fmt::format(" {} launch(es)? checked; 0 kernels and 0 launches not", launches)));
    return checked;
}

std::string errorAt(const std::string& comment, const std::string& kind, std::uint64_t count) {
    const std::string source = readFile(HOST_KERNELS);
    const auto line = 1 + std::ranges::count(source.substr(0, source.find("// " + comment + "\n")), '\n');
    return fmt::format("error {}:{} x{}", kind, line, count);
}

}  // namespace clcheck
