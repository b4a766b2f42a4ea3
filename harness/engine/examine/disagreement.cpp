#include "engine/examine/disagreement.hpp"

#include <fmt/core.h>

#include "diagnose/compare/comparison.hpp"
#include "engine/recording/recording.hpp"

namespace clcheck {
namespace {

/// Whether other contents of the buffer would pass where `output` was compared.
bool wouldPass(const RecordedBuffer& buffer, OutputComparison& output, std::vector<std::byte> contents) {
    OutputComparison trial{.actual = buffer.arrayOf(std::move(contents)),
                           .expected = std::move(output.expected),
                           .allowed = output.allowed};
    const bool passes = !compareOutput(trial, buffer.tolerance, layoutOf(buffer));
    output.expected = std::move(trial.expected);
    return passes;
}

Finding aboutBuffer(const RecordedBuffer& buffer, Rule rule, const std::string& message, const std::string& help = {}) {
    Finding finding = findingOf(rule, buffer.location, message, help);
    finding.object = buffer.name;
    return finding;
}

}  // namespace

std::optional<Finding> findDisagreement(const RecordedBuffer& buffer, OutputComparison& output,
                                        std::vector<std::byte> checked) {
    const bool hasExpected = !output.expected.bytes.empty();
    const bool isPlainRight = hasExpected && output.mismatches == 0;
    const bool isCheckedRight = hasExpected && wouldPass(buffer, output, std::move(checked));
    if (isPlainRight && isCheckedRight) {
        return std::nullopt;
    }
    const auto disagreement = [&](std::string_view verdict, const std::string& help = {}) {
        return aboutBuffer(
            buffer, Rule::LaunchesDiffer,
            fmt::format("the plain and the checked launch give different `{}`, and no check found a fault: {}",
                        buffer.name, verdict),
            help);
    };
    if (isPlainRight) {
        return disagreement("the plain launch is right, and the checked one is wrong",
                            "unless the kernel has a fault that the checks miss, clcheck's form of it is at fault, and "
                            "its findings may be incomplete");
    }
    if (isCheckedRight) {
        return disagreement("the plain launch is wrong, and the checked one is right");
    }
    return disagreement(hasExpected ? "both are wrong" : "without an expected output, nothing says which is right");
}

std::optional<Finding> suspectOptimiser(const RecordedBuffer& buffer, OutputComparison& output,
                                        std::vector<std::byte> unoptimised) {
    if (unoptimised.empty() || !wouldPass(buffer, output, std::move(unoptimised))) {
        return std::nullopt;
    }
    return aboutBuffer(buffer, Rule::DriverSuspect,
                       fmt::format("`{}` is right when the kernel is built with `-cl-opt-disable`, and no check "
                                   "found a fault: the driver's optimiser is the suspect",
                                   buffer.name),
                       "try another driver; floats may only need a wider tolerance, as it fuses operations");
}

}  // namespace clcheck
