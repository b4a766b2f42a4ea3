#include "tools/mutate/mistakes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <future>

#include "core/protocol/encoding.hpp"
#include "tools/fix/ask_instrumenter.hpp"
#include "tools/fix/ask_worker.hpp"
#include "tools/run/execute_job.hpp"

namespace clcheck::mutate {
namespace {

using fix::Candidate;
using fix::Effect;

constexpr auto sortNames = std::to_array<std::string_view>(
    {"", "operator", "comparison", "off-by-one", "constant", "variable", "id", "order", "call", "term", "guard",
     "statement", "loop", "initialiser", "barrier", "atomic", "type"});
static_assert(sortNames.size() == static_cast<std::size_t>(fix::MutantSort::Type) + 1);

std::vector<Candidate> withWrongNumbers(const Candidate& candidate) {
    const double own = candidate.number;
    switch (candidate.numberKind) {
        case fix::NumberKind::None:
            return {candidate};
        case fix::NumberKind::Integer:
            return {withNumber(candidate, own + 1), withNumber(candidate, own - 1)};
        default:
            // A tenth is far more than rounding, and little enough to pass a careless tolerance.
            return {withNumber(candidate, own == 0 ? 1 : std::stod(fmt::format("{:.6g}", 1.1 * own)))};
    }
}

/// Cases and suppressions name lines.
void keepLineBreaks(Candidate& candidate, const fix::Files& files) {
    for (fix::TextEdit& edit : candidate.edits) {
        const std::string_view replaced = std::string_view(files.at(edit.file)).substr(edit.offset, edit.length);
        const auto lost = std::ranges::count(replaced, '\n') - std::ranges::count(edit.text, '\n');
        edit.text.append(static_cast<std::size_t>(std::max<std::ptrdiff_t>(lost, 0)), '\n');
    }
}

/// One for each kernel, with the most dimensions that it is launched in.
std::vector<fix::LaunchFacts> launchedKernels(const Variant& variant, const fix::ParsedVariant& parsed) {
    std::map<std::string, fix::LaunchFacts> kernels;
    for (std::size_t index = 0; index < variant.launches.size(); ++index) {
        fix::LaunchFacts& facts = kernels[parsed.signatures[index].name];
        facts.kernel = parsed.signatures[index].name;
        facts.global = std::ranges::max(facts.global, variant.launches[index].global, {}, &Shape::size);
    }
    std::vector<fix::LaunchFacts> launches;
    launches.reserve(kernels.size());
    for (const auto& [name, facts] : kernels) {
        launches.push_back(facts);
    }
    return launches;
}

Mistakes listInWorker(const fix::Subject& subject, const Variant& variant) {
    enterCaseFolder(variant.directory);
    const DeviceSession session(subject.device.index);
    const fix::ParsedVariant parsed(variant, session);
    Mistakes mistakes{{}, parsed.files, parsed.programs, launchedKernels(variant, parsed)};
    std::set<std::pair<std::string, std::size_t>> seen;
    for (const InstrumentRequest& program : parsed.programs) {
        const auto response =
            fix::askAboutEdits(program, {.wanted = fix::Wanted::Mutants, .launches = mistakes.launches});
        if (!response.errors.empty()) {
            throw Error(fmt::format("no mistakes can be made in {}, since Clang does not understand its line {}",
                                    response.errors.front().file, response.errors.front().line));
        }
        for (const Candidate& listed : response.candidates) {
            if (!std::ranges::all_of(listed.edits,
                                     [&](const auto& edit) { return parsed.files.contains(edit.file); })) {
                continue;
            }
            for (Candidate candidate : withWrongNumbers(listed)) {
                keepLineBreaks(candidate, parsed.files);
                const auto [name, text] = *mistakes.patchOf(candidate).files().begin();
                // A switched macro would change only some of its uses.
                candidate.choices.resize(candidate.definition.empty() ? candidate.choices.size() : 0);
                if (seen.emplace(name, std::hash<std::string>()(text)).second) {
                    mistakes.candidates.push_back(std::move(candidate));
                }
            }
        }
    }
    std::ranges::stable_sort(mistakes.candidates, {}, [](const Candidate& candidate) {
        return std::tie(candidate.edits.front().file, candidate.edits.front().offset);
    });
    return mistakes;
}

std::vector<Effect> askForEffects(const Mistakes& mistakes, std::span<const Candidate> candidates) {
    std::vector<Effect> effects(candidates.size(), Effect::None);
    for (const InstrumentRequest& program : mistakes.programs) {
        fix::EditRequest request{.wanted = fix::Wanted::Effects, .launches = mistakes.launches};
        for (const Candidate& candidate : candidates) {
            request.edited.push_back(fix::withFiles(program.source, mistakes.patchOf(candidate).files()));
        }
        std::ranges::transform(effects, fix::askAboutEdits(program, request).effects, effects.begin(),
                               [](Effect one, Effect other) { return std::max(one, other); });
    }
    return effects;
}

}  // namespace

std::optional<Mistakes> listMistakes(const fix::Subject& subject, const Variant& variant) {
    const auto answer = askWorker(subject, "listing mistakes", [&] { return encode(listInWorker(subject, variant)); });
    return answer ? std::optional(decode<Mistakes>(*answer)) : std::nullopt;
}

std::vector<Effect> effectsOf(const fix::Subject& subject, const Variant& variant, const Mistakes& mistakes,
                              std::span<const Candidate> candidates) {
    const auto answer = askWorker(subject, "leaving out what changes nothing", [&] {
        enterCaseFolder(variant.directory);
        std::vector<std::future<std::vector<Effect>>> parts;
        for (const auto part : inParts(candidates, subject.workers)) {
            parts.push_back(std::async(std::launch::async, askForEffects, std::cref(mistakes), part));
        }
        std::vector<Effect> effects;
        for (auto& part : parts) {
            std::ranges::copy(part.get(), std::back_inserter(effects));
        }
        return encode(effects);
    });
    return answer ? decode<std::vector<Effect>>(*answer) : std::vector<Effect>{};
}

std::vector<std::span<const Candidate>> inParts(std::span<const Candidate> candidates, std::size_t count) {
    std::vector<std::span<const Candidate>> parts;
    for (; !candidates.empty(); --count) {
        parts.push_back(candidates.first((candidates.size() + count - 1) / count));
        candidates = candidates.subspan(parts.back().size());
    }
    return parts;
}

Mutant asMutant(const Mistakes& mistakes, const Candidate& candidate) {
    Mutant mutant{.message = candidate.message,
                  .sort = std::string(sortNames[static_cast<std::size_t>(candidate.mutantSort)]),
                  .edits = mistakes.patchOf(candidate).describe()};
    const fix::TextEdit& first = *std::ranges::min_element(candidate.edits);
    const std::string_view replaced =
        std::string_view(mistakes.files.at(first.file)).substr(first.offset, first.length);
    const std::size_t indent = std::min(replaced.find_first_not_of(" \t"), replaced.size());
    mutant.location = mutant.edits.front().location;
    mutant.location.column += static_cast<unsigned>(indent);
    mutant.location.length =
        static_cast<unsigned>(std::min(replaced.find_first_of("\r\n", indent), replaced.size()) - indent);
    return mutant;
}

}  // namespace clcheck::mutate
