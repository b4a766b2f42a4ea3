#include "tools/fix/objections/other_variants.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cases/data/input_file.hpp"
#include "tools/fix/draft.hpp"
#include "tools/fix/objections/same_outputs.hpp"

namespace clcheck::fix {
namespace {

/// Only a build can tell which headers a source includes, so any include counts.
bool mayUse(const Variant& variant, const Files& changed, const std::string& caseName) {
    for (const LaunchSpec& launch : variant.launches) {
        for (const std::string& source : launch.sources) {
            const std::filesystem::path path = variant.directory / source;
            const bool includes = (launch.options + readTextFile(path)).find("include") != std::string::npos;
            if (std::ranges::any_of(changed, [&](const auto& file) {
                    std::error_code ignored;
                    return file.first != caseName &&
                           (includes || std::filesystem::equivalent(variant.directory / file.first, path, ignored));
                })) {
                return true;
            }
        }
    }
    return false;
}

/// Empty when there is none. One fault can hide another, so a variant that had errors may well have others now.
std::string harmBetween(const CheckedRun& before, const CheckedRun& after) {
    const auto runs = [](const CheckedRun& run) {
        return run.refusal.empty() && !run.has(Kind::BuildError) && !run.has(Kind::LaunchError);
    };
    if (!after.isClean() && (before.isClean() || (runs(before) && !runs(after)))) {
        return after.summary();
    }
    for (const OutputComparison& old : before.result.outputs) {
        const auto now = std::ranges::find(after.result.outputs, old.name, &OutputComparison::name);
        if (now == after.result.outputs.end()) {
            continue;
        }
        if (!old.tolerance.empty() && old.mismatches == 0 && now->mismatches > 0) {
            return fmt::format("`{}` was right, and is wrong", old.name);
        }
        if (old.tolerance.empty() && before.isClean() && !haveSameValues(old, *now)) {
            return fmt::format("`{}` changes, and no reference says that it should", old.name);
        }
    }
    return {};
}

/// Other data, a few other sizes, and other values of each scalar.
std::vector<Overrides> variedInputs(Subject subject, const VariantId& id) {
    constexpr std::size_t mostExplored = 3;
    subject.id = id;
    subject.given = {};
    const Inputs inputs = chooseInputs(subject);
    std::vector<Overrides> varied = inputs.explored;
    varied.resize(std::min(varied.size(), mostExplored));
    // What those few leave alone needs a variation.
    std::ranges::transform(listVariations(subject, inputs.base, varied), std::back_inserter(varied), &Variation::input);
    varied.insert(varied.end(), inputs.seeds.begin(), inputs.seeds.begin() + std::ssize(inputs.seeds) / 2);
    return varied;
}

/// Such an input may be illegal or unknown to the reference, so the unpatched code is the measure.
std::string harmOnVariedInputs(const Subject& subject, const CheckedRuns& runs, const VariantId& id, const Files& files,
                               bool wasClean) {
    std::vector<CheckedRun> after = runs.runForValues(id, files, variedInputs(subject, id));
    std::erase_if(after, [](const CheckedRun& run) { return run.isClean() && run.comparesAllOutputs(); });
    std::vector<Overrides> inputs;
    std::ranges::transform(after, std::back_inserter(inputs), &CheckedRun::input);
    const std::vector<CheckedRun> before = runs.runForValues(id, {}, inputs);
    for (std::size_t index = 0; index < before.size(); ++index) {
        const CheckedRun& old = before[index];
        const CheckedRun& now = after[index];
        std::string harm = harmBetween(old, now);
        if (harm.empty() && wasClean && old.has(Kind::Mismatch) && old.hasOnlyWrongOutputs() &&
            now.hasOnlyWrongOutputs() && !std::ranges::equal(old.result.outputs, now.result.outputs, haveSameValues)) {
            harm = "its output changes, and does not become right";
        }
        if (!harm.empty()) {
            return harm == now.summary() ? harm : fmt::format("{} on {}", harm, describe(now.input));
        }
    }
    return {};
}

bool runSameKernels(const Variant& first, const Variant& second) {
    const auto kernelsOf = [](const Variant& variant) {
        std::set<std::pair<std::vector<std::string>, std::string>> kernels;
        for (const LaunchSpec& launch : variant.launches) {
            kernels.emplace(launch.sources, launch.kernel);
        }
        return kernels;
    };
    return kernelsOf(first) == kernelsOf(second);
}

/// Whether an error of a kind that the patch is meant to end was there, and still is.
bool staysFaulty(const CheckedRuns& runs, const CheckedRun& before, const CheckedRun& after) {
    return std::ranges::any_of(runs.originalKinds(), [&](Kind kind) { return before.has(kind) && after.has(kind); });
}

}  // namespace

SideEffects findSideEffects(const Subject& subject, const CheckedRuns& runs, const Patch& patch) {
    const Files files = patch.files();
    const Draft draft(subject, files);
    std::set<std::string> untested = patch.sharedWith();
    const Variant own = subject.file.instantiate(subject.id, subject.given);
    SideEffects effects;
    for (const VariantId& id : subject.file.variants()) {
        if (id.name == subject.id.name && subject.given.params.empty()) {
            continue;
        }
        std::optional<Variant> variant;
        try {
            variant = subject.file.instantiate(id);
            if (!mayUse(*variant, files, subject.caseName()) && draft.variant(id, {}).keys == variant->keys) {
                continue;
            }
        } catch (const Error&) {
            // If only the patched case refuses the variant, its run will say so.
            if (!variant) {
                continue;
            }
        }
        const std::vector<CheckedRun> after = runs.runForValues(id, files, {Overrides{}});
        const std::vector<CheckedRun> before = runs.runForValues(id, {}, {Overrides{}});
        if (runs.isCutShort()) {
            return effects;
        }
        const bool isCell =
            id.declaredAs == subject.id.declaredAs && id.name != subject.id.name && runSameKernels(own, *variant);
        if (isCell && staysFaulty(runs, before.front(), after.front())) {
            effects.isCellLeft = true;
            effects.harm = fmt::format("leaves '{}' with the same fault: {}", id.name, after.front().summary());
            return effects;
        }
        std::string harm = harmBetween(before.front(), after.front());
        // Another cell with the same build and reference would only repeat the patch's validation.
        const bool isRepetition =
            isCell && variant->reference == own.reference && variant->hasReference() == own.hasReference() &&
            std::ranges::equal(own.launches, variant->launches, {}, &LaunchSpec::options, &LaunchSpec::options);
        if (harm.empty() && after.front().refusal.empty() && !isRepetition) {
            harm = harmOnVariedInputs(subject, runs, id, files, before.front().isClean());
        }
        if (runs.isCutShort()) {
            return effects;
        }
        if (isCell && after.front().isClean() && after.front().comparesAllOutputs()) {
            effects.rightCells.push_back(id);
        }
        if (!harm.empty()) {
            effects.harm = fmt::format("breaks the variant '{}': {}", id.name, harm);
            return effects;
        }
        if (after.front().refusal.empty()) {
            effects.kept.push_back(id.name);
            std::ranges::for_each(variant->launches, [&](const LaunchSpec& launch) { untested.erase(launch.kernel); });
        }
    }
    effects.untested.assign(untested.begin(), untested.end());
    return effects;
}

}  // namespace clcheck::fix
