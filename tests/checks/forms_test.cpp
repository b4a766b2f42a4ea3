// Runs each fault of each file under kernels/ alone, in each form; see README.md. A screening form has one flag for all
// faults, so together they would hide one that it misses.

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <regex>
#include <set>
#include <sstream>

#include "tests/checks/kernel_file.hpp"
#include "tests/checks/shortcut_oracle.hpp"
#include "tests/checks/standard_launch.hpp"

namespace clcheck::test {
namespace {

/// All that Tuning chooses from. The tuned screens come first, since only a kernel's first builds know the group size.
const std::array chosenPasses{
    Passes{Form::TunedScreen, Form::QuickDetail},
    Passes{Form::TunedScreenWithCells, Form::QuickDetail},
    Passes{Form::TunedScreenWithCells, Form::TunedDetail},
    Passes{Form::TunedScreen, Form::TunedDetail},
    Passes{Form::QuickScreen, Form::QuickDetail},
    Passes{std::nullopt, Form::QuickDetail},
    Passes{std::nullopt, Form::TunedDetail},
};

// The values of `only_line` that name no line. A screen is built again for a larger scalar, so the largest runs first.
constexpr unsigned noLine = 999;
constexpr unsigned everyLine = 0;

/// For each line that can be switched off, the value of `only_line` that switches it on.
std::map<unsigned, unsigned> switchesIn(const KernelFile& file) {
    std::map<unsigned, unsigned> switches;
    for (const ExpectedFinding& expected : file.expectations) {
        switches[expected.line] = expected.line;
    }
    const std::regex marker(R"(// (harmless|(with|triggers): (\d+)))");
    std::istringstream lines(file.text);
    std::string line;
    for (unsigned number = 1; std::getline(lines, line); ++number) {
        if (std::smatch match; std::regex_search(line, match, marker)) {
            const unsigned owner = match[3].matched ? static_cast<unsigned>(std::stoul(match[3])) : number;
            EXPECT_TRUE(owner == number || std::ranges::count(file.expectations, owner, &ExpectedFinding::line) != 0)
                << "line " << number << " names a line without a fault";
            if (match[2] == "triggers") {
                switches.erase(owner);
            }
            switches[number] = owner;
        }
    }
    return switches;
}

std::string switchedCode(const std::string& line, unsigned owner) {
    const std::string condition = fmt::format("if ((only_line == {}) | (only_line == {}))", owner, everyLine);
    std::string code = line.substr(0, line.find("//"));
    code.erase(code.find_last_not_of(' ') + 1);
    if (std::smatch match; std::regex_match(code, match, std::regex(R"( *(\w+) (\w+) = (.*);)"))) {
        // The variable must outlive the switch, and the fault must stay in an initialiser.
        return fmt::format("{0} {1} = 0; {2} {{ {0} switched = {3}; {1} = switched; }}", match.str(1), match.str(2),
                           condition, match.str(3));
    }
    // The outer braces keep an `else` on the next line with its own `if`.
    return code.ends_with(';') ? fmt::format("{{ {} {{ {} }} }}", condition, code) : condition + code;
}

/// Every line keeps its number.
ProgramSource switchedSource(const KernelFile& file, const std::map<unsigned, unsigned>& switches) {
    ProgramSource source = file.source();
    std::string& text = source.front().text;
    text.clear();
    std::istringstream lines(file.text);
    std::string line;
    for (unsigned number = 1; std::getline(lines, line); ++number) {
        text += (switches.contains(number) ? switchedCode(line, switches.at(number)) : line) + "\n";
    }
    text.insert(text.find(')', text.rfind("void test(")), ", int only_line");
    return source;
}

std::string namesOf(const Passes& passes) {
    return fmt::format("{} and {}", passes.screen ? traitsOf(*passes.screen).name : "no screen",
                       traitsOf(passes.detail).name);
}

/// Race cells in place of a guess change only how races are found.
std::vector<Passes> passesFor(const KernelFile& file) {
    const bool hasRace = std::ranges::any_of(
        file.expectations, [](const ExpectedFinding& expected) { return expected.kind.starts_with("race"); });
    std::vector<Passes> all(chosenPasses.begin(), chosenPasses.end());
    std::erase_if(all, [&](const Passes& passes) {
        return passes.screen == Form::TunedScreenWithCells && !hasRace && !file.expectations.empty();
    });
    return all;
}

void expectShortcutsAgree(TestKernel& kernel, std::optional<unsigned> line = {}) {
    SCOPED_TRACE(fmt::format("on the host and in the residue, with only_line = {}", line.value_or(everyLine)));
    const auto newArguments = [&] {
        std::vector<Argument> arguments = standardArguments(kernel);
        if (line) {
            arguments.back() = scalar(*line);
        }
        return arguments;
    };
    const std::vector<Finding> findings = kernel.runChecked(newArguments(), standardRange(), detailedAndQuick).findings;
    const Settlement settlement = settlementOf(kernel, newArguments(), standardRange());
    expectLeftOpen(settlement, findings);
    expectResidueAgrees(kernel, settlement, newArguments(), standardRange(), findings, screenedAndQuick);
}

void expectNoFindings(const KernelFile& file) {
    TestKernel kernel(file.source());
    for (const Passes& passes : passesFor(file)) {
        SCOPED_TRACE(namesOf(passes));
        const std::vector<Argument> arguments = standardArguments(kernel);
        file.expectFindings(kernel.runChecked(arguments, standardRange(), {.passes = passes}).findings);
        expectSameAsPlain(kernel, arguments);
    }
    expectShortcutsAgree(kernel);
}

/// Returns how often the kernel ran, which is more than once if a screen raised its flag.
unsigned expectFindingsOfLine(TestKernel& kernel, const KernelFile& file, const Passes& passes, unsigned line) {
    SCOPED_TRACE(line == noLine ? "no line" : line == everyLine ? "every line" : fmt::format("only line {}", line));
    std::vector<Argument> arguments = standardArguments(kernel);
    arguments.back() = scalar(line);
    unsigned runs = 0;
    const LaunchOptions options{.passes = passes, .onKernelEnqueued = [&](const cl::Event&) { ++runs; }};
    file.expectFindings(kernel.runChecked(arguments, standardRange(), options).findings,
                        line == everyLine ? std::nullopt : std::optional(line));
    return runs;
}

void expectEachFaultAlone(const KernelFile& file) {
    const std::map<unsigned, unsigned> switches = switchesIn(file);
    std::set<unsigned> owners;
    for (const auto& [line, owner] : switches) {
        owners.insert(owner);
    }
    const bool canBeScreened = file.setting("never screened").empty();
    TestKernel kernel(switchedSource(file, switches));
    for (const Passes& passes : passesFor(file)) {
        SCOPED_TRACE(namesOf(passes));
        EXPECT_EQ(expectFindingsOfLine(kernel, file, passes, noLine), 1U)
            << "a false alarm of the screen would hide the faults that it misses";
        for (const unsigned line : owners) {
            const unsigned runs = expectFindingsOfLine(kernel, file, passes, line);
            if (std::ranges::count(file.expectations, line, &ExpectedFinding::line) != 0) {
                EXPECT_EQ(runs > 1, passes.screen && canBeScreened) << "whether a screen flagged line " << line;
            }
        }
        expectFindingsOfLine(kernel, file, passes, everyLine);
    }
    // It comes first, so that one build has all that the others leave open.
    expectShortcutsAgree(kernel, everyLine);
    for (const unsigned line : owners) {
        expectShortcutsAgree(kernel, line);
    }
}

class Forms : public testing::TestWithParam<std::string> {};

TEST_P(Forms, FindEachFaultAlone) {
    const KernelFile file(GetParam());
    if (const auto feature = file.missingFeature()) {
        GTEST_SKIP() << "the device lacks " << *feature;
    }
    file.expectations.empty() ? expectNoFindings(file) : expectEachFaultAlone(file);
}

INSTANTIATE_TEST_SUITE_P(Kernels, Forms, testing::ValuesIn(kernelNamesIn("kernels")),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace clcheck::test
