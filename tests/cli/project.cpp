#include "project.hpp"

#include "reports/results_json.hpp"

namespace clcheck {

Project::Project() {
    write("scale.cl", R"(__kernel void scale(__global const int* src,
                    __global int* dst,
                    int factor, int n) {
    int i = get_global_id(0);
    if (i < n) dst[i] = src[i] * factor;
})");
}

void Project::write(const std::string& name, const std::string& contents) const {
    writeFileAtomically(folder_ / name, contents);
}

std::string Project::read(const std::string& name) const {
    return readFile(folder_ / name);
}

ProcessResult Project::shell(const std::string& command) const {
    // Code for one group size is faster, but is compiled anew for each.
    return runProcess({"sh", "-c", "cd \"$1\"; export PATH=\"$2:$PATH\" POCL_WORK_GROUP_SPECIALIZATION=0; " + command,
                       "sh", folder_, std::filesystem::path(CLCHECK_PROGRAM).parent_path()});
}

std::vector<RunResult> Project::run(const std::string& arguments, int status) const {
    const ProcessResult result = shell("clcheck run --json results.json " + arguments);
    EXPECT_EQ(result.status, status) << result.output << result.errors;
    return results();
}

std::vector<RunResult> Project::results() const {
    return resultsFromJson(read("results.json"), "results.json");
}

void Project::writeScaleCase(const std::string& name, const std::string& variants) const {
    write(name, R"(source = "scale.cl"
global = ['round_up(n, 4)']
local = [4]
[params]
n = 3
[args]
src = { shape = "n", fill = "iota" }
dst = { shape = "n", role = "out", expected = [0, 2, 4] }
factor = 2
n = "n"
)" + variants);
}

std::vector<std::string> kindsIn(const RunResult& run) {
    std::vector<std::string> kinds;
    kinds.reserve(run.findings.size());
    for (const auto& finding : run.findings) {
        kinds.emplace_back(nameOf(finding.kind));
    }
    return kinds;
}

}  // namespace clcheck
