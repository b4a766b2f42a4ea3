#include "tools/run/peers.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "diagnose/compare/mismatch_text.hpp"
#include "engine/replay/failure.hpp"
#include "engine/rounding/judge.hpp"
#include "reports/outcome.hpp"
#include "tools/run/kernel_reference.hpp"

namespace clcheck {
namespace {

/// How one output stands with the peers so far.
struct Standing {
    std::vector<std::string> differingPeers;
    Finding firstMismatch;
    std::string share;
    bool hasAgreed = false;

    [[nodiscard]] bool isOpen() const { return !hasAgreed && differingPeers.size() < 2; }
};

using Standings = std::map<std::size_t, Standing>;

void compareWithPeer(const Variant& peer, const ReplayContext& context, const PassOutputs& outputs,
                     RunsInDouble& runsInDouble, Standings& standings) {
    Recording recording = context.recording;
    KernelReference reference(context.session, context.record);
    if (!reference.answer(peer, recording).isGiven || !reference.result().findings.empty()) {
        return;
    }
    Judge judge(runsInDouble, recording, [&] { return reference.inDouble(peer, recording); });
    for (auto& [index, standing] : standings) {
        const RecordedBuffer& buffer = recording.buffers[index];
        if (!standing.isOpen() || buffer.expected.empty()) {
            continue;
        }
        OutputComparison output{.name = buffer.name,
                                .actual = buffer.arrayOf(outputs.contents.at(index)),
                                .expected = buffer.arrayOf(buffer.expected)};
        std::optional<Finding> mismatch = judge.compare({index}, output);
        standing.hasAgreed = !mismatch;
        if (mismatch && standing.differingPeers.empty()) {
            standing.firstMismatch = std::move(*mismatch);
            standing.share = shareOfElements(output.mismatches,
                                             ValueGrid(output.actual, layoutOf(buffer)).elementCount(), buffer.name);
        }
        if (!standing.hasAgreed) {
            standing.differingPeers.push_back(peer.name);
        }
    }
}

Finding differenceOf(const RecordedBuffer& buffer, const Standing& standing) {
    const std::vector<std::string>& peers = standing.differingPeers;
    Finding finding =
        findingOf(Rule::VariantsDiffer, buffer.location,
                  fmt::format("the variants disagree: {} {} from what '{}' gives, and no reference says which is right",
                              standing.share, standing.firstMismatch.count == 1 ? "differs" : "differ", peers.front()));
    finding.object = buffer.name;
    finding.count = standing.firstMismatch.count;
    finding.notes = standing.firstMismatch.notes;
    finding.notes.push_back(
        {fmt::format("the values that are called expected are those of '{}'{}", peers.front(),
                     peers.size() > 1 ? fmt::format("; this variant differs from '{}' too", peers.back()) : "")});
    return finding;
}

}  // namespace

std::vector<Variant> PeerFinder::of(const VariantId& id, const Variant& variant) const {
    // In a large matrix, the time must not grow with the square of its cells.
    constexpr std::size_t mostCandidates = 64;
    const auto isUncompared = [](const ArgumentSpec& argument) {
        const auto* buffer = std::get_if<BufferSpec>(&argument.form);
        return buffer != nullptr && (buffer->role == Role::Out || buffer->role == Role::InOut) && !buffer->expected;
    };
    const auto allowsIt = [](const Selector& selector) {
        return selector.matches(findingOf(Rule::VariantsDiffer, {}, ""));
    };
    if (std::ranges::count(candidates_, id.name, &VariantId::name) == 0 ||
        std::ranges::none_of(variant.arguments, isUncompared) || std::ranges::any_of(variant.allowed, allowsIt)) {
        return {};
    }
    return file_.peersOf(id, variant, std::span(candidates_).first(std::min(candidates_.size(), mostCandidates)),
                         overrides_);
}

void compareWithPeers(std::span<const Variant> peers, const ReplayContext& context, const PassOutputs& outputs,
                      RunsInDouble& runsInDouble) {
    RunRecord& record = context.record;
    const RunResult& result = record.result();
    const Recording& recording = context.recording;
    Standings standings;
    for (const OutputComparison& output : result.outputs) {
        const auto buffer = std::ranges::find(recording.buffers, output.name, &RecordedBuffer::name);
        if (buffer != recording.buffers.end() && buffer->isOutput() && !wasCompared(output)) {
            standings[static_cast<std::size_t>(buffer - recording.buffers.begin())];
        }
    }
    if (standings.empty() || !result.checks.has(Rule::VariantsDiffer) || !result.checks.has(Kind::Mismatch) ||
        std::ranges::count(result.findings, Severity::Error, &Finding::severity) != 0) {
        return;
    }
    // A peer that hangs fails its own run, and must not hold up this one for as long.
    constexpr double shortestLimit = 10;
    record.finish(shortestLimit + 100 * result.seconds.checkedKernel);
    const auto isOpen = [](const auto& entry) { return entry.second.isOpen(); };
    for (const Variant& peer : peers) {
        if (std::ranges::any_of(standings, isOpen)) {
            failureOf([&] { compareWithPeer(peer, context, outputs, runsInDouble, standings); });
        }
    }
    for (const auto& [index, standing] : standings) {
        if (!standing.hasAgreed && !standing.differingPeers.empty()) {
            record.add({differenceOf(recording.buffers[index], standing)}, recording.launches.back().signature.name);
        }
    }
}

}  // namespace clcheck
