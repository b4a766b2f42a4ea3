#pragma once

#include <fmt/core.h>

#include "tests/cli/project.hpp"

namespace clcheck {

class TracedProject : public Project {
protected:
    /// For a command line: the device that CLCHECK_TEST_DEVICE names.
    static constexpr const char* onTestDevice = " ${CLCHECK_TEST_DEVICE:+--device $CLCHECK_TEST_DEVICE}";

    /// Runs `clcheck trace` on case.toml.
    [[nodiscard]] Trace trace(const std::string& arguments) const {
        const ProcessResult result = shell("clcheck trace case.toml --json results.json " + arguments + onTestDevice);
        EXPECT_EQ(result.status, 0) << result.output << result.errors;
        return results().at(0).trace;
    }

    /// One line for each step, such as "2 (5) 7: x = a + b -> 3 [a = 1] [b = 2] remark" for launch 2, work-item 5 and
    /// line 7.
    static std::vector<std::string> stepsIn(const Trace& traced) {
        std::vector<std::string> lines;
        for (const TraceStep& step : traced.steps) {
            std::string& line = lines.emplace_back(fmt::format("{} ({}) {}: {} -> {}", step.launch, step.workItem[0],
                                                               step.location.line, step.expression, step.value));
            for (const TraceOperand& operand : step.operands) {
                line += fmt::format(" [{} = {}]", operand.expression, operand.value);
            }
            line += step.remark.empty() ? "" : " " + step.remark;
        }
        return lines;
    }
};

}  // namespace clcheck
