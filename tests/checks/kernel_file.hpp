#pragma once

#include <filesystem>
#include <optional>

#include "tests/checks/test_kernel.hpp"

namespace clcheck::test {

struct ExpectedFinding {
    unsigned line = 0;
    Severity severity = Severity::Error;
    std::string kind;
    std::string message;

    [[nodiscard]] bool matches(const Finding& finding) const;
};

/// A file under kernels/, and what its comments say; see README.md.
struct KernelFile {
    explicit KernelFile(const std::string& name);

    /// What follows `// name: ` on its line. Empty if there is no such comment.
    [[nodiscard]] std::string setting(const std::string& name) const;
    [[nodiscard]] std::optional<std::string> missingFeature() const;
    [[nodiscard]] ProgramSource source() const;
    /// The findings must be exactly those of `onlyLine`, or without it those of all lines.
    void expectFindings(const std::vector<Finding>& findings, std::optional<unsigned> onlyLine = {}) const;

    std::filesystem::path path;
    std::string text;
    std::vector<ExpectedFinding> expectations;
};

/// Compares the buffers of a standard launch with what the plain kernel leaves in them.
void expectSameAsPlain(const TestKernel& kernel, const std::vector<Argument>& checked);

}  // namespace clcheck::test
