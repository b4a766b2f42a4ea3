#include "engine/examine/disagreement.hpp"

#include <fmt/core.h>

#include <cstring>

#include "diagnose/compare/comparison.hpp"
#include "engine/recording/recording.hpp"

namespace clcheck {
namespace {

bool differs(const RecordedBuffer& buffer, OutputComparison& trial, Array& other) {
    std::swap(trial.expected, other);
    const bool hasMismatch = compareOutput(trial, buffer.tolerance, layoutOf(buffer)).has_value();
    std::swap(trial.expected, other);
    return hasMismatch;
}

Finding aboutBuffer(const RecordedBuffer& buffer, Rule rule, const std::string& message, const std::string& help = {}) {
    Finding finding = findingOf(rule, buffer.location, message, help);
    finding.object = buffer.name;
    return finding;
}

}  // namespace

bool passesDiffer(const RecordedBuffer& buffer, std::vector<std::byte> checked, std::vector<std::byte> plain) {
    OutputComparison trial{.actual = buffer.arrayOf(std::move(checked))};
    Array other = buffer.arrayOf(std::move(plain));
    return differs(buffer, trial, other);
}

std::optional<Finding> findDisagreement(const RecordedBuffer& buffer, OutputComparison& output,
                                        std::vector<std::byte> checked, bool dependsOnAtomicOrder) {
    if (std::memcmp(checked.data(), output.actual.bytes.data(), checked.size()) == 0) {
        return std::nullopt;
    }
    OutputComparison trial{.name = buffer.name, .actual = buffer.arrayOf(std::move(checked))};
    const bool hasExpected = !output.expected.bytes.empty();
    const bool isPlainRight = hasExpected && output.mismatches == 0;
    const bool isCheckedRight = hasExpected && !differs(buffer, trial, output.expected);
    // Two right outputs may differ: within the tolerance, and where atomics hand out places in any order.
    if (dependsOnAtomicOrder || (isPlainRight && isCheckedRight) ||
        (!isCheckedRight && !differs(buffer, trial, output.actual))) {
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
    OutputComparison trial{.name = buffer.name, .actual = buffer.arrayOf(std::move(unoptimised))};
    if (trial.actual.bytes.empty() || differs(buffer, trial, output.expected)) {
        return std::nullopt;
    }
    return aboutBuffer(buffer, Rule::DriverSuspect,
                       fmt::format("`{}` is right when the kernel is built with `-cl-opt-disable`, and no check "
                                   "found a fault: the driver's optimiser is the suspect",
                                   buffer.name),
                       "try another driver; floats may only need a wider tolerance, as it fuses operations");
}

}  // namespace clcheck
