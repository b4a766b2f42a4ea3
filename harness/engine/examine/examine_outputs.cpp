#include "engine/examine/examine_outputs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "diagnose/compare/unwritten.hpp"
#include "diagnose/explain/explain.hpp"
#include "engine/examine/disagreement.hpp"
#include "engine/examine/divergence.hpp"
#include "engine/examine/host_types.hpp"
#include "engine/examine/reruns.hpp"
#include "engine/examine/unheld_findings.hpp"

namespace clcheck {
namespace {

/// Also clears the marker from the unwritten pixels of `checked`, so that the two passes agree there.
std::vector<std::uint8_t> writtenMapOfImage(const RecordedBuffer& image, std::vector<std::byte>& checked,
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

/// Whether the checks ran in full and had nothing to say, even silently.
bool isAboveSuspicion(const RunResult& result) {
    CheckSet wanted = result.checks;
    wanted.add(Kind::Mismatch);
    return result.findings.empty() && result.silenced.empty() && wanted == CheckSet{};
}

std::map<std::string, const Array*> initialContentsOf(const Recording& recording) {
    std::map<std::string, const Array*> initial;
    for (const RecordedBuffer& buffer : recording.buffers) {
        if (!buffer.startsUninitialized()) {
            initial[buffer.name] = &buffer.contents;
        }
    }
    return initial;
}

}  // namespace

void examineOutputs(const ReplayContext& context, Recording& recording, LaunchOutputs launched, Judge& judge) {
    RunRecord& record = context.record;
    RunResult& result = record.result();
    const bool isUnexplained = launched.plain && isAboveSuspicion(result);
    const bool dependsOnOrder =
        std::any_of(recording.launches.begin(), recording.launches.end(),
                    [](const RecordedLaunch& launch) { return launch.signature.effects.dependsOnAtomicOrder; });
    std::vector<Finding> findings;
    std::vector<OutputComparison> outputs;
    std::optional<std::string> differingLaunch;
    std::optional<PassOutputs> unoptimised;
    Divergence divergence(recording);
    for (const std::size_t index : comparedInLaunchOrder(recording)) {
        RecordedBuffer& buffer = recording.buffers[index];
        std::vector<std::byte>& checked = launched.checked.contents[index];
        const auto note = [&](std::optional<Finding> finding) {
            if (finding) {
                finding->location = buffer.location;
                findings.push_back(std::move(*finding));
            }
        };
        const bool wantsMap = buffer.startsUninitialized() && result.checks.has(Kind::UnwrittenOutput);
        auto written = wantsMap ? std::move(launched.checked.writtenMaps[index]) : std::vector<std::uint8_t>();
        if (buffer.image && buffer.role == Role::Out && launched.plain) {
            written = writtenMapOfImage(buffer, checked, launched.plain->contents[index]);
        }
        auto& output = outputs.emplace_back();
        output.name = buffer.name;
        output.actual = buffer.arrayOf(std::exchange(launched.plain ? launched.plain->contents[index] : checked, {}));
        output.expected = buffer.arrayOf(std::move(buffer.expected));
        if (!written.empty()) {
            auto unwritten = findUnwritten(output, written, layoutOf(buffer));
            note(buffer.role == Role::Out ? std::move(unwritten) : std::nullopt);
        }
        note(judge.compare({index}, output));
        // A search tries inputs that are meant to overflow, and has no time for more runs.
        if (context.search == nullptr && buffer.unheld.beyond.count + buffer.unheld.tiny.count == 0 &&
            mayHaveLostValues(output.expected)) {
            judge.noteUnheld(index, output.expected, buffer.unheld);
        }
        note(reportUnheld(buffer, output, context.search != nullptr));
        divergence.add(index, output);
        if (!isUnexplained) {
            continue;
        }
        // Where atomics hand out places in any order, two right outputs may differ.
        if (!dependsOnOrder && checked != output.actual.bytes && !judge.agree({index}, checked, output.actual.bytes)) {
            auto disagreement = findDisagreement(buffer, output, std::move(checked));
            differingLaunch = differingLaunch || !disagreement ? differingLaunch : firstDifferingLaunch(context, judge);
            if (disagreement && !differingLaunch->empty()) {
                disagreement->notes.push_back({"they first differ after " + *differingLaunch});
            }
            note(std::move(disagreement));
        }
        if (output.mismatches > 0 && !dependsOnOrder && context.search == nullptr) {
            PassOutputs& rerun = unoptimised ? *unoptimised : unoptimised.emplace(rerunUnoptimised(context));
            note(suspectOptimiser(buffer, output, std::move(rerun.contents[index])));
        }
    }
    if (auto checkpoint =
            divergence.compareCheckpoints(judge, std::bind_front(rerunWatched, context, launched.plain.has_value()))) {
        outputs.push_back(std::move(checkpoint->output));
        findings.push_back(std::move(checkpoint->finding));
    }
    divergence.annotate(findings);
    if (const auto mismatch = std::ranges::find(findings, Kind::Mismatch, &Finding::kind); mismatch != findings.end()) {
        noteWidePointers(recording, *mismatch);
    }
    result.comparedCheckedOutput = !launched.plain;
    if (context.search == nullptr) {
        explainOutputs(outputs, initialContentsOf(recording));
    }
    result.outputs = std::move(outputs);
    record.add(std::move(findings), recording.launches.back().signature.name);
}

}  // namespace clcheck
