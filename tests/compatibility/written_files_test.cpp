// Release 0.1 itself wrote the files in release-0.1, when record.sh ran it on those in inputs.
#include <map>
#include <nlohmann/json.hpp>
#include <regex>
#include <set>
#include <sstream>

#include "../cli/project.hpp"
#include "reports/results_json.hpp"

namespace clcheck {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsSupersetOf;

class FilesOfRelease01 : public Project {
protected:
    FilesOfRelease01() {
        const std::string folder = "'" CLCHECK_SOURCE_DIR "/tests/compatibility'";
        EXPECT_EQ(shell("cp -r " + folder + "/inputs/* " + folder + "/release-0.1/* .").status, 0);
    }

    std::string succeed(const std::string& command) {
        const ProcessResult result = shell(command);
        EXPECT_EQ(result.status, 0) << command << "\n" << result.output << result.errors;
        return result.output;
    }

    [[nodiscard]] std::vector<RunResult> runsIn(const std::string& file) const {
        return resultsFromJson(read(file), file);
    }

    /// By JSON pointer. Empty lists are null.
    [[nodiscard]] nlohmann::json valuesIn(const std::string& file) const {
        return nlohmann::json::parse(read(file)).flatten();
    }

    /// Such as "/runs/*/findings/*/line: number".
    [[nodiscard]] std::set<std::string> fieldsIn(const std::string& file) const {
        const std::regex index("/[0-9]+");
        const nlohmann::json values = valuesIn(file);
        std::set<std::string> fields;
        for (const auto& [path, value] : values.items()) {
            if (!value.is_null()) {
                fields.insert(std::regex_replace(path, index, "/*") + ": " + value.type_name());
            }
        }
        return fields;
    }
};

std::set<std::string> errorPlacesIn(const std::vector<Finding>& findings) {
    std::set<std::string> places;
    for (const Finding& finding : findings) {
        // A mismatch has no line of its own.
        if (finding.severity == Severity::Error) {
            const unsigned line = finding.kind == Kind::Mismatch ? 0 : finding.location.line;
            places.insert(std::string(nameOf(finding.kind)) + ":" + std::to_string(line));
        }
    }
    return places;
}

TEST_F(FilesOfRelease01, ResultsAreSavedAgainWithEveryValue) {
    for (const char* file : {"run.json", "exec.json"}) {
        succeed(std::string("clcheck report --json again.json ") + file);
        const nlohmann::json before = valuesIn(file);
        const nlohmann::json after = valuesIn("again.json");
        for (const auto& [path, value] : before.items()) {
            if (path != "/version") {
                EXPECT_EQ(after.value(path, nlohmann::json("missing")), value) << file << path;
            }
        }
    }
}

TEST_F(FilesOfRelease01, ResultsAreShownInEveryFormat) {
    succeed("rm blur.cl && clcheck report run.json exec.json --html page --junit junit --sarif sarif");
    for (const char* report : {"page", "junit", "sarif"}) {
        EXPECT_THAT(read(report), HasSubstr("read element 192 of `src`, which has 192")) << report;
        EXPECT_THAT(read(report), HasSubstr("read element 176 of `src`, which nothing has written")) << report;
    }
    const std::string printed = succeed("clcheck report run.json exec.json");
    for (const char* text : {"error[out-of-bounds", "error[uninitialized", "error[race", "confined to the border",
                             "const int sum = src[i] + src[i + 1];", "3 findings silenced"}) {
        EXPECT_THAT(printed, HasSubstr(text));
    }
    EXPECT_EQ(shell("clcheck report --check run.json").status, 1);
}

TEST_F(FilesOfRelease01, ACaseGetsTheSameVerdictsErrorsAndFields) {
    const auto before = runsIn("run.json");
    const auto now = run("blur.toml", 1);
    ASSERT_EQ(now.size(), before.size());
    for (std::size_t index = 0; index < now.size(); ++index) {
        EXPECT_EQ(now[index].verdict, before[index].verdict);
        EXPECT_EQ(errorPlacesIn(now[index].findings), errorPlacesIn(before[index].findings));
        EXPECT_EQ(errorPlacesIn(now[index].silenced), errorPlacesIn(before[index].silenced));
        EXPECT_EQ(now[index].outputs.at(0).mismatches, before[index].outputs.at(0).mismatches);
    }
    EXPECT_THAT(fieldsIn("results.json"), IsSupersetOf(fieldsIn("run.json")));
}

TEST_F(FilesOfRelease01, SuppressionsCoverAllThatExecFindsInTheSameProgram) {
    EXPECT_EQ(shell("clcheck exec --json results.json -- '" BLUR_HOST "'").status, 1);
    EXPECT_EQ(errorPlacesIn(results().at(0).findings), errorPlacesIn(runsIn("exec.json").at(0).findings));
    EXPECT_THAT(fieldsIn("results.json"), IsSupersetOf(fieldsIn("exec.json")));

    const std::string suppressions = read("known.toml");
    succeed("clcheck exec --suppressions known.toml --write-suppressions known.toml -- '" BLUR_HOST "'");
    EXPECT_THAT(read("known.toml"), testing::StartsWith(suppressions));
}

TEST_F(FilesOfRelease01, ACaptureRepeatsItsErrors) {
    EXPECT_EQ(errorPlacesIn(run("captured", 1).at(0).findings), errorPlacesIn(runsIn("exec.json").at(0).findings));
    EXPECT_EQ(run("captured --suppressions known.toml", 0).at(0).verdict, Verdict::Pass);
}

TEST_F(FilesOfRelease01, ASkeletonRunsAndItsReferenceJudgesTheKernel) {
    EXPECT_THAT(run("scale.toml", 0).at(0).findings, testing::IsEmpty());
    succeed("sed -i 's/^# reference/reference/' scale.toml");
    EXPECT_THAT(kindsIn(run("scale.toml", 1).at(0)), ElementsAre("mismatch"));
    succeed("sed -i 's|// dst.i. = ...;|dst[i] = src[i] * factor;|' scale_reference.cpp");
    EXPECT_EQ(run("scale.toml", 0).at(0).verdict, Verdict::Pass);
}

TEST_F(FilesOfRelease01, OutputsSavedFromGeneratedInputsStillMatch) {
    EXPECT_EQ(run("saved.toml", 0).size(), 2U);
    EXPECT_THAT(kindsIn(run("saved.toml --variant random --seed 77", 1).at(0)), ElementsAre("mismatch"));
}

TEST_F(FilesOfRelease01, EveryOptionIsStillOffered) {
    std::map<std::string, std::string> helpOf;
    std::istringstream options(read("options.txt"));
    for (std::string command, option; options >> command >> option;) {
        if (!helpOf.contains(command)) {
            helpOf[command] = succeed("clcheck " + command + " --help");
        }
        EXPECT_THAT(helpOf[command], testing::ContainsRegex("(\n +|,)" + option + "[ ,\n]")) << command;
    }
    EXPECT_EQ(helpOf.size(), 7U);
}

}  // namespace
}  // namespace clcheck
