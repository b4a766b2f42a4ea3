#pragma once

#include <gmock/gmock.h>

#include <cstdlib>
#include <string>
#include <vector>

#include "core/process/process.hpp"
#include "core/results/result.hpp"
#include "core/support/files.hpp"

namespace clcheck {

using Words = std::vector<std::string>;

struct ExecResult : ProcessResult {
    std::vector<RunResult> runs;

    /// Such as "error out-of-bounds:6 x3", over all runs.
    [[nodiscard]] Words findings() const;
    [[nodiscard]] std::string lastLine() const;
};

class Exec : public testing::Test {
protected:
    /// Runs a command of clcheck with --json. `prefix` goes in front, as in: env NAME=VALUE.
    ExecResult clcheck(const std::string& command, const Words& arguments, const Words& prefix = {});
    /// Runs a scenario of the host program.
    ExecResult exec(const Words& scenario, const Words& options = {}, const Words& prefix = {});
    /// The scenario must print the same with and without the layer, with every launch checked and nothing found.
    ExecResult expectInvisible(const Words& scenario, std::uint64_t launches);

    [[nodiscard]] std::string path(const std::string& name) const { return folder_.path() / name; }

private:
    TemporaryDirectory folder_;
};

/// As ExecResult::findings spells an error on the line of kernels.cl that has this comment.
std::string errorAt(const std::string& comment, const std::string& kind, std::uint64_t count);

}  // namespace clcheck

/// For a test of another project's program, or of the system's own drivers, which does not choose the test device.
#define CLCHECK_TEST_USES_DEFAULT_DEVICE()                       \
    if (std::getenv("CLCHECK_TEST_DEVICE") != nullptr) {         \
        GTEST_SKIP() << "it would not run on the chosen device"; \
    }
