// The programs in host_types say in comments what must be found in them.

#include "tools/exec/host_types/host_types.hpp"

#include <fmt/core.h>

#include <fstream>

#include "intercept/session/layer_health.hpp"
#include "tests/exec/own_program.hpp"
#include "tools/exec/child_environment.hpp"
#include "tools/exec/places/program_places.hpp"

namespace clcheck {
namespace {

using testing::HasSubstr;

const std::string programFolder = CLCHECK_SOURCE_DIR "/tests/exec/host_types";

class HostTypes : public OwnProgram {
protected:
    std::string compiled(const std::string& compiler, const std::string& file, const std::string& optimisation) {
        const ProcessResult build = runProcess(
            {compiler, "-g", optimisation, programFolder + "/" + file, "-DKERNEL_FOLDER=\"" + programFolder + "\"",
             fmt::format("-I{}/hosts", CLCHECK_SOURCE_DIR), "-o", path("app"), "-lOpenCL"});
        EXPECT_EQ(build.status, 0) << build.errors;
        return path("app");
    }

    /// Such as "12 error: MESSAGE", for the errors and the suspects.
    Words reportsOf(const Words& program) {
        const TemporaryDirectory folder;
        Session session{.folder = folder.path(), .checks = CheckSet::none(), .keepsJournal = true};
        session.checks.add(Rule::HostType);
        const LayerHealth health(session);
        writeFileAtomically(session.suppressionFile(), "");
        Words command{"env"};
        for (const auto& [name, value] : layerVariables(session, chooseLoader(""))) {
            command.push_back(fmt::format("{}={}", name, value));
        }
        command.insert(command.end(), program.begin(), program.end());
        const ProcessResult result = runProcess(command);
        EXPECT_EQ(result.status, 0) << result.errors;

        RunResult run;
        const HostTypeFindings types = hostTypeFindings(session, {});
        for (const HostRecord& record : types.records) {
            run.findings.push_back(
                {.location = record.finding.location, .message = "error: " + record.finding.message});
        }
        for (const Suspect& suspect : types.suspects) {
            run.findings.push_back({.location = suspect.location, .message = "suspect: " + suspect.message});
        }
        const SourceNamer namer(program);
        ProgramPlaces(namer).locate(run);
        Words reports;
        for (const Finding& finding : run.findings) {
            reports.push_back(fmt::format("{} {}", finding.location.line, finding.message));
        }
        return reports;
    }

    static std::vector<testing::Matcher<std::string>> markedIn(const std::string& file) {
        std::vector<testing::Matcher<std::string>> marked;
        std::ifstream text(programFolder + "/" + file);
        unsigned number = 0;
        for (std::string line; ++number, std::getline(text, line);) {
            for (const std::string mark : {" error: ", " suspect: "}) {
                if (const std::size_t at = line.find(mark); at != std::string::npos) {
                    marked.push_back(testing::AllOf(testing::StartsWith(std::to_string(number) + mark),
                                                    HasSubstr(line.substr(at + mark.size()))));
                }
            }
        }
        return marked;
    }
};

TEST_F(HostTypes, OfC) {
    EXPECT_THAT(reportsOf({compiled(C_COMPILER, "app.c", "-O0")}),
                testing::UnorderedElementsAreArray(markedIn("app.c")));
}

TEST_F(HostTypes, OptimisedCodeHasNoOtherErrors) {
    Words errors = reportsOf({compiled(C_COMPILER, "app.c", "-O2")});
    std::erase_if(errors, [](const std::string& report) { return report.find(" error: ") == std::string::npos; });
    EXPECT_THAT(errors, testing::Contains(HasSubstr("`prices` holds `double`")));
    EXPECT_THAT(errors, testing::IsSubsetOf(markedIn("app.c")));
}

TEST_F(HostTypes, OfTheCppBindings) {
    CLCHECK_TEST_USES_DEFAULT_DEVICE();
    EXPECT_THAT(reportsOf({compiled(CXX_COMPILER, "app.cpp", "-O0")}),
                testing::UnorderedElementsAreArray(markedIn("app.cpp")));
}

TEST_F(HostTypes, OfNumPy) {
    CLCHECK_TEST_USES_DEFAULT_DEVICE();
    EXPECT_THAT(reportsOf({"/usr/bin/python3", programFolder + "/app.py"}),
                testing::UnorderedElementsAreArray(markedIn("app.py")));
}

TEST_F(HostTypes, AStructOfAnotherLayoutIsTheCauseOfAccessesOutside) {
    const ExecResult result = runC(R"(struct { int lit; float colour[4]; } lamps[4] = {{1}, {1}, {1}, {1}};
        cl_kernel kernel = build_kernel("typedef struct { int lit; float4 colour; } Lamp;"
            "kernel void dim(global Lamp* lamps) { lamps[get_global_id(0)].colour *= 0.5f; }", "dim");
        cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof lamps, lamps, NULL);
        clSetKernelArg(kernel, 0, sizeof buffer, &buffer);
        clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){4}, NULL, 0, NULL, NULL);)");
    EXPECT_EQ(result.status, 1);
    ASSERT_EQ(result.runs.size(), 2) << result.errors;
    EXPECT_THAT(result.findings(), testing::Contains(testing::StartsWith("error out-of-bounds")));
    for (const RunResult& run : result.runs) {
        ASSERT_EQ(run.causes.size(), 1) << result.errors;
        EXPECT_THAT(run.causes.front().message, HasSubstr("`float[4] colour` takes 16 bytes at offset 4"));
    }
}

TEST_F(HostTypes, ANumberForABufferIsNamedAlsoIfTheDriverCrashes) {
    const ExecResult result = runC(R"(cl_kernel kernel = make("one");
        clSetKernelArg(kernel, 0, sizeof(cl_ulong), &(cl_ulong){22});
        clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){1}, NULL, 0, NULL, NULL);)");
    EXPECT_THAT(result.errors, testing::ContainsRegex("error.api-misuse.: clSetKernelArg [^\n]* no handle"));
}

TEST_F(HostTypes, TheSummarySaysWhereTheyAreUnknown) {
    const ExecResult result = runC(R"(cl_kernel kernel = make("one");
        cl_mem buffer = clCreateBuffer(context, 0, 4, NULL, NULL);
        clSetKernelArg(kernel, 0, sizeof buffer, &buffer);
        clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){1}, NULL, 0, NULL, NULL);
        clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 4, malloc(4), 0, NULL, NULL);)");
    EXPECT_EQ(result.status, 0);
    EXPECT_THAT(result.errors, HasSubstr("\nchecked only in part: reinterpretation\n"));
}

}  // namespace
}  // namespace clcheck
