#include "project.hpp"

namespace clcheck {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

class PythonReference : public Project {
protected:
    /// `body` starts on line 2. The file has the name of a standard module, which it must not hide.
    void writeReference(const std::string& body, const std::string& variants = "") const {
        writeScaleCase("scale.toml", variants);
        write("scale.toml", "reference = 'json.py'\n" + read("scale.toml"));
        write("json.py",
              "\xEF\xBB\xBF"
              "def reference(args):\r\n" +
                  body);
    }

    void expectRefusal(const std::string& prefix, const testing::Matcher<std::string>& message) const {
        const ProcessResult result = shell(prefix + " clcheck run scale.toml");
        EXPECT_EQ(result.status, 2);
        EXPECT_THAT(result.output + result.errors, message);
    }
};

TEST_F(PythonReference, InitWritesOneThatJudgesTheKernel) {
    ASSERT_EQ(shell("clcheck init --python scale.cl && sed -i 's/^# reference/reference/' scale.toml").status, 0);
    EXPECT_THAT(kindsIn(run("scale.toml", 1).at(0)), ElementsAre("mismatch"));
    ASSERT_EQ(shell("sed -i 's/# dst.*/dst[...] = src * factor; print(np.ndim(dst))/' scale_reference.py").status, 0);
    EXPECT_EQ(run("scale.toml", 0).at(0).kernelOutput, "The reference printed:\n1\n");
    EXPECT_NE(shell("test -e __pycache__").status, 0);
}

TEST_F(PythonReference, ACrashOrAHangFailsOnlyItsVariant) {
    writeReference(R"(    import os, signal, time
    if args.param("n") == 1: os.kill(os.getpid(), signal.SIGSEGV)
    if args.param("n") == 2: time.sleep(1000)
    args.output("dst")[...] = 2 * args.input("src"))",
                   R"([variants.crash]
params.n = 1
args.dst = { shape = 1, role = "out" }
[variants.hang]
params.n = 2
timeout = 1
args.dst = { shape = 2, role = "out" }
[variants.right])");
    const auto runs = run("scale.toml", 1);
    EXPECT_THAT(runs.at(0).findings.at(0).message, HasSubstr("the reference crashed (SIGSEGV"));
    EXPECT_THAT(runs.at(1).findings.at(0).message, HasSubstr("the reference did not finish within 1 s"));
    EXPECT_EQ(runs.at(2).verdict, Verdict::Pass);
}

TEST_F(PythonReference, AMissingInterpreterOrNumPyIsNamed) {
    writeReference("    pass");
    expectRefusal("CLCHECK_PYTHON=/no/python",
                  HasSubstr("needs Python 3 with NumPy, but /no/python cannot be started"));
    write("hidden/numpy.py", "raise ImportError('gone')");
    expectRefusal("PYTHONPATH=\"$PWD/hidden\"",
                  AllOf(HasSubstr("cannot import NumPy (ImportError: gone)"), HasSubstr("python3-numpy")));
}

}  // namespace
}  // namespace clcheck
