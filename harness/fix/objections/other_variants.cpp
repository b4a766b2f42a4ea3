#include "fix/objections/other_variants.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "case/input_file.hpp"
#include "fix/draft.hpp"
#include "fix/objections/same_outputs.hpp"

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

}  // namespace

SideEffects findSideEffects(const Subject& subject, const CheckedRuns& runs, const Patch& patch) {
    const Files files = patch.files();
    const Draft draft(subject, files);
    std::set<std::string> untested = patch.sharedWith();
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
        const bool isRight = !after.empty() && after.front().isClean() && after.front().comparesAllOutputs();
        const std::vector<CheckedRun> before = isRight ? after : runs.runForValues(id, {}, {Overrides{}});
        if (runs.isCutShort()) {
            return effects;
        }
        if (const std::string harm = harmBetween(before.front(), after.front()); !harm.empty()) {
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
