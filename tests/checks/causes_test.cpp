// Compares the causes in each file under causes/ with its comments, and follows the advice; see README.md.

#include <gmock/gmock.h>

#include <iomanip>
#include <sstream>

#include "core/support/files.hpp"
#include "diagnose/causes/causes.hpp"
#include "reports/terminal.hpp"
#include "tests/checks/standard_launch.hpp"

namespace clcheck::test {
namespace {

using testing::AllOf;
using testing::Field;
using testing::HasSubstr;

std::vector<testing::Matcher<Cause>> causesMarkedIn(const std::string& text) {
    const std::string marker = "// cause: ";
    std::vector<testing::Matcher<Cause>> causes;
    std::istringstream lines(text);
    std::string line;
    for (unsigned number = 1; std::getline(lines, line); ++number) {
        if (const std::size_t at = line.find(marker); at != std::string::npos) {
            std::string message;
            std::string help;
            std::istringstream(line.substr(at + marker.size())) >> std::quoted(message) >> std::quoted(help);
            causes.push_back(AllOf(Field(&Cause::location, Field(&Location::line, number)),
                                   Field(&Cause::message, HasSubstr(message)), Field(&Cause::help, HasSubstr(help))));
        }
    }
    return causes;
}

RunResult causesFoundIn(const std::string& text, const std::string& options) {
    TestKernel kernel(ProgramSource{{.path = "test.cl", .text = text, .options = options}});
    RunResult run{.findings = kernel.runChecked(standardArguments(kernel), standardRange()).findings,
                  .sources = {{"test.cl", text}}};
    findCauses(run);
    return run;
}

class Causes : public testing::TestWithParam<std::string> {};

TEST_P(Causes, AreThoseMarkedAndTheAdviceFixesThem) {
    const std::string text = readFile(kernelFolder("causes") / (GetParam() + ".cl"));
    const RunResult faulty = causesFoundIn(text, "");
    EXPECT_THAT(faulty.causes,
                AllOf(testing::Not(testing::IsEmpty()), testing::UnorderedElementsAreArray(causesMarkedIn(text))))
        << renderRun(faulty, {.showsAllSites = true});
    EXPECT_EQ(listed(causesFoundIn(text, "-DFIXED").findings), "");
}

INSTANTIATE_TEST_SUITE_P(Kernels, Causes, testing::ValuesIn(kernelNamesIn("causes")),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace clcheck::test
