#include <gmock/gmock.h>

#include "tests/cli/project.hpp"

namespace clcheck {
namespace {

class UnwrittenCopy : public Project {
protected:
    /// The findings of kind `uninitialized`, each as its rule and line.
    std::vector<std::string> readsOf(const std::string& statements, const std::string& output, int status) {
        write("k.cl",
              "kernel void k(global const int* in, global int* out) {\n    int unset;\n" + statements + "\n}\n");
        write("k.toml", "source = 'k.cl'\nglobal = [1]\n[args]\nin = { values = [7] }\nout = " + output + "\n");
        const std::vector<RunResult> runs = run("k.toml", status);
        std::vector<std::string> reads;
        for (const Finding& finding : runs.at(0).findings) {
            if (finding.kind == Kind::Uninitialized) {
                reads.push_back(idOf(*finding.rule) + " " + std::to_string(finding.location.line));
            }
        }
        return reads;
    }
};

TEST_F(UnwrittenCopy, IsAnErrorOnlyIfItIsStillThereWhenTheOutputIsCompared) {
    using testing::ElementsAre;
    const std::string compared = "{ shape = 1, role = 'out', expected = 7 }";
    EXPECT_THAT(readsOf("*out = unset;", compared, 1), ElementsAre("uninitialized/used 3"));
    EXPECT_THAT(readsOf("*out = unset;", "{ shape = 1, role = 'scratch' }", 0), ElementsAre("uninitialized/unused 3"));
    EXPECT_THAT(readsOf("*out = unset; *out = *in;", compared, 0), ElementsAre("uninitialized/unused 3"));
}

}  // namespace
}  // namespace clcheck
