#pragma once

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "core/process/process.hpp"
#include "core/results/result.hpp"
#include "core/support/files.hpp"

namespace clcheck {

/// A user's folder, with a space in its name, in which the built program is run.
/// It starts with scale.cl, which most tests share because each new kernel takes PoCL seconds to compile.
class Project : public testing::Test {
protected:
    Project();

    void write(const std::string& name, const std::string& contents) const;
    [[nodiscard]] std::string read(const std::string& name) const;
    /// `clcheck` is on the PATH.
    [[nodiscard]] ProcessResult shell(const std::string& command) const;
    /// Runs `clcheck run` with --json, and checks the status.
    [[nodiscard]] std::vector<RunResult> run(const std::string& arguments, int status) const;
    [[nodiscard]] std::vector<RunResult> results() const;

    /// A case for scale.cl, which multiplies n ints by `factor`. `variants` is appended.
    void writeScaleCase(const std::string& name, const std::string& variants = "") const;

private:
    TemporaryDirectory temporary_;
    std::filesystem::path folder_ = temporary_.path() / "my project";
};

std::vector<std::string> kindsIn(const RunResult& run);

}  // namespace clcheck
