#include "runner/outputs/examine_outputs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "compare/comparison.hpp"
#include "compare/unwritten.hpp"
#include "explain/explain.hpp"

namespace clcheck {
namespace {

/// Also clears the marker from the unwritten pixels of `checked`, so that the two passes agree there.
std::vector<std::uint8_t> writtenMapOfImage(const HostBuffer& image, std::vector<std::byte>& checked,
                                            const std::vector<std::byte>& plain) {
    std::vector<std::uint8_t> written(checked.size(), 1);
    const std::size_t size = image.element.size;
    for (std::size_t pixel = 0; pixel < checked.size(); pixel += size) {
        bool isUntouched = true;
        for (std::size_t byte = pixel; byte < pixel + size && isUntouched; ++byte) {
            isUntouched = checked[byte] == DeviceMemory::imageMarker && plain[byte] == std::byte{0};
        }
        if (isUntouched) {
            std::fill_n(&written[pixel], size, 0);
            std::fill_n(&checked[pixel], size, std::byte{0});
        }
    }
    return written;
}

bool differs(const HostBuffer& buffer, OutputComparison& trial, Array& other) {
    std::swap(trial.expected, other);
    const bool hasMismatch = compareOutput(trial, buffer.tolerance, layoutOf(buffer)).has_value();
    std::swap(trial.expected, other);
    return hasMismatch;
}

/// Says so when the plain launch gave other values than the checked one, although that found nothing.
std::optional<Finding> suspectDriver(const HostBuffer& buffer, OutputComparison& output, std::vector<std::byte> checked,
                                     bool usesAtomics) {
    if (std::memcmp(checked.data(), output.actual.bytes.data(), checked.size()) == 0) {
        return std::nullopt;
    }
    OutputComparison trial{.name = buffer.name, .actual = buffer.arrayOf(std::move(checked))};
    const bool onlyPlainIsWrong = output.mismatches > 0 && !differs(buffer, trial, output.expected);
    // Atomics hand out places in any order, so two right outputs may differ. So may two within the tolerance.
    const bool isKnownRight = !output.expected.bytes.empty() && output.mismatches == 0;
    if (!onlyPlainIsWrong && (usesAtomics || isKnownRight || !differs(buffer, trial, output.actual))) {
        return std::nullopt;
    }
    return Finding{
        .kind = Kind::Suspicious,
        .rule = Rule::DriverSuspect,
        .severity = Severity::Warning,
        .location = buffer.location,
        .message = fmt::format("the plain and the checked launch give different `{}`{}, and no check found a "
                               "fault: the driver is the suspect",
                               buffer.name, onlyPlainIsWrong ? ", of which the checked one is right" : ""),
        .object = buffer.name,
        .help = "try options = \"-cl-opt-disable\", or another device"};
}

std::optional<Finding> suspectOptimiser(const HostBuffer& buffer, OutputComparison& output,
                                        std::vector<std::byte> unoptimised) {
    OutputComparison trial{.name = buffer.name, .actual = buffer.arrayOf(std::move(unoptimised))};
    if (trial.actual.bytes.empty() || differs(buffer, trial, output.expected)) {
        return std::nullopt;
    }
    return Finding{.kind = Kind::Suspicious,
                   .rule = Rule::DriverSuspect,
                   .severity = Severity::Warning,
                   .message = fmt::format("`{}` is right when the kernel is built with `-cl-opt-disable`, and no check "
                                          "found a fault: the driver's optimiser is the suspect",
                                          buffer.name),
                   .object = buffer.name,
                   .help = "try another driver; floats may only need a wider tolerance, as it fuses operations"};
}

/// Whether the checks ran in full and had nothing to say, even silently.
bool isAboveSuspicion(const RunResult& result) {
    CheckSet wanted = result.checks;
    wanted.add(Kind::Mismatch);
    return result.findings.empty() && result.silenced.empty() && wanted == CheckSet{};
}

}  // namespace

void examineOutputs(Workload& workload, LaunchOutputs launched, RunRecord& record,
                    const std::function<PassOutputs&()>& runUnoptimised) {
    RunResult& result = record.result();
    const bool mayBlameDriver = launched.plain && isAboveSuspicion(result);
    const bool usesAtomics = std::any_of(workload.launches.begin(), workload.launches.end(),
                                         [](const BoundLaunch& launch) { return launch.signature.usesAtomics; });
    std::vector<Finding> findings;
    for (auto& [index, checked] : launched.checked.contents) {
        HostBuffer& buffer = workload.buffers[index];
        if (!buffer.isCompared()) {
            continue;
        }
        const auto note = [&](std::optional<Finding> finding) {
            if (finding) {
                finding->location = buffer.location;
                findings.push_back(std::move(*finding));
            }
        };
        auto written = std::move(launched.checked.writtenMaps[index]);
        if (buffer.image && buffer.role == Role::Out && launched.plain) {
            written = writtenMapOfImage(buffer, checked, launched.plain->contents[index]);
        }
        auto& output = result.outputs.emplace_back();
        output.name = buffer.name;
        output.actual = buffer.arrayOf(std::exchange(launched.plain ? launched.plain->contents[index] : checked, {}));
        output.expected = buffer.arrayOf(std::move(buffer.expected));
        if (!written.empty()) {
            note(findUnwritten(output, written, layoutOf(buffer)));
        }
        note(compareOutput(output, buffer.tolerance, layoutOf(buffer)));
        if (mayBlameDriver) {
            auto suspicion = suspectDriver(buffer, output, std::move(checked), usesAtomics);
            if (!suspicion && output.mismatches > 0 && !usesAtomics) {
                suspicion = suspectOptimiser(buffer, output, std::move(runUnoptimised().contents[index]));
            }
            note(std::move(suspicion));
        }
    }
    result.comparedCheckedOutput = !launched.plain;
    explainOutputs(result.outputs);
    condenseOutputs(result, record.settings().detail);
    record.add(std::move(findings), workload.launches.back().signature.name);
}

}  // namespace clcheck
