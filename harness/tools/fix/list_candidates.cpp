#include "tools/fix/list_candidates.hpp"

#include <algorithm>
#include <set>

#include "core/data/array_values.hpp"
#include "core/protocol/encoding.hpp"
#include "tools/fix/ask_instrumenter.hpp"
#include "tools/fix/ask_worker.hpp"
#include "tools/fix/case_edits.hpp"
#include "tools/fix/case_sizes.hpp"
#include "tools/run/execute_job.hpp"

namespace clcheck::fix {
namespace {

std::vector<std::string> explanationsOf(const CheckedRun& run) {
    std::vector<std::string> ids;
    for (const OutputComparison& output : run.result.outputs) {
        std::ranges::transform(output.explanations, std::back_inserter(ids), &Explanation::id);
    }
    return ids;
}

void noteValue(LaunchFacts& facts, const std::string& name, const HostValue& value) {
    const auto& type = value.element.type;
    if (type && type->lanes == 1 && !isFloating(type->scalar)) {
        facts.integers[name] = static_cast<std::int64_t>(ArrayValues(value.contents).bits(0));
    }
}

std::vector<LaunchFacts> factsOf(const Variant& variant, const Recording& recording, const CaseSizes& sizes) {
    std::vector<LaunchFacts> launches;
    for (std::size_t index = 0; index < recording.launches.size(); ++index) {
        const auto& [signature, bindings, range, program] = recording.launches[index];
        if (std::ranges::count(launches, signature.name, &LaunchFacts::kernel) > 0) {
            continue;
        }
        LaunchFacts& facts = launches.emplace_back(LaunchFacts{signature.name, variant.launches[index].global});
        for (const HostValue& value : recording.values) {
            noteValue(facts, value.name, value);
        }
        for (std::size_t parameter = 0; parameter < bindings.size(); ++parameter) {
            const std::string& name = signature.parameters[parameter].name;
            std::optional<ElementType> type;
            if (const auto* value = std::get_if<HostValue>(&bindings[parameter])) {
                noteValue(facts, name, *value);
                type = value->element.type;
            } else if (const auto* part = std::get_if<BufferBinding>(&bindings[parameter])) {
                type = recording.buffers[part->buffer].element.type;
            }
            if (type) {
                facts.hostTypes[name] = type->name();
            }
        }
        sizes.describe(recording, index, facts);
    }
    return launches;
}

EditResponse listInWorker(const Subject& subject, const Draft& draft, const std::string& caseText,
                          const CheckedRun& run) {
    const Variant variant = draft.variant(run.input);
    const CaseSizes sizes(draft, run.input, caseText);
    enterCaseFolder(variant.directory);
    const DeviceSession session(subject.device.index);
    const ParsedVariant parsed(variant, session);
    const EditRequest request{
        .symptoms = symptomsOf(run.errors),
        .launches = factsOf(variant, makeRecording(variant, parsed.signatures, session.info.largestBuffer), sizes),
        .explanations = explanationsOf(run)};
    EditResponse all{listCaseEdits(subject, caseText, request, parsed.signatures)};
    for (const InstrumentRequest& program : parsed.programs) {
        EditResponse response = askAboutEdits(program, request);
        std::ranges::move(response.candidates, std::back_inserter(all.candidates));
        all.isCutShort = all.isCutShort || response.isCutShort;
    }
    return all;
}

/// Most for the lines that findings, causes and the trace point at, and less for those that wrong values pass through.
std::map<std::pair<std::string, unsigned>, int> discountsByLine(const CheckedRun& run) {
    std::map<std::pair<std::string, unsigned>, int> discounts;
    const auto suspect = [&](const Location& location) { discounts[{location.file, location.line}] = 5; };
    for (const Finding& finding : run.result.findings) {
        suspect(finding.location);
        suspect(finding.origin ? finding.origin->location : finding.location);
        std::ranges::for_each(finding.notes, suspect, &Note::location);
        for (const Location& location : finding.fedBy) {
            discounts.try_emplace({location.file, location.line}, 1);
        }
    }
    std::ranges::for_each(run.result.causes, suspect, &Cause::location);
    return discounts;
}

}  // namespace

EditResponse listCandidates(const Subject& subject, const Files& originals, const Patch& patch, const CheckedRun& run) {
    Files texts = patch.files();
    const Draft draft(subject, texts);
    texts.insert(originals.begin(), originals.end());
    const std::optional<std::string> answer = askWorker(subject, "listing edits", [&] {
        return encode(listInWorker(subject, draft, texts.at(subject.caseName()), run));
    });
    EditResponse listed = answer ? decode<EditResponse>(*answer) : EditResponse{};
    std::vector<Candidate>& candidates = listed.candidates;
    auto discounts = discountsByLine(run);
    for (Candidate& candidate : candidates) {
        candidate.cost -= candidate.choices.empty() ? 0 : discounts[{candidate.edits.front().file, candidate.line}];
    }
    std::ranges::stable_sort(candidates, {}, [](const Candidate& one) { return std::pair(one.cost, one.skipsWork); });
    std::set<std::pair<std::vector<TextEdit>, NumberKind>> seen;
    std::erase_if(candidates, [&](const Candidate& candidate) {
        const auto isForeign = [&](const TextEdit& edit) { return !originals.contains(edit.file); };
        return std::ranges::any_of(candidate.edits, isForeign) ||
               !seen.emplace(candidate.edits, candidate.numberKind).second;
    });
    return listed;
}

}  // namespace clcheck::fix
