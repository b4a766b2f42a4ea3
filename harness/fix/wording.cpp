#include "fix/wording.hpp"

#include <fmt/core.h>

#include <set>

#include "support/text.hpp"

namespace clcheck::fix {
namespace {

std::string describeProof(const Proof& proof, const Search& search) {
    const std::string others = counted(proof.passed, "other input");
    std::string text;
    if (search.oracle == Oracle::Reference) {
        text = "With the patch the variant has no error and matches its reference, on its own input" +
               (proof.passed == 0 ? ". The case allows no other, so the patch fits this one input only."
                                  : fmt::format(" and on {} with other seeds and sizes.", others));
    } else {
        text = search.oracle == Oracle::None
                   ? "The patch removes the findings. The case has no reference, so the output is unconfirmed."
                   : "With the patch the variant has no error and gives the expected values. The case has no "
                     "reference, so this shows only that it fits this one input.";
        text += proof.passed == 0 ? "" : fmt::format(" The checks also find no error on {}.", others);
    }
    if (proof.inconclusive > 0) {
        text += fmt::format(
            " {} told nothing: the case, its reference or the device refused, or only float noise differed.",
            counted(proof.inconclusive, "further input"));
    }
    if (search.rivals > 0) {
        text +=
            fmt::format(" {} also gave the right output; this is the smallest.", counted(search.rivals, "other edit"));
    }
    return text;
}

void noteErrors(Fix& fix, const Stage& stage) {
    std::set<std::tuple<Kind, std::string, unsigned, std::string>> seen;
    for (const Finding& error : stage.run.errors) {
        const std::string output = error.kind == Kind::Mismatch ? error.object : "";
        if (!seen.emplace(error.kind, error.location.file, error.location.line, output).second) {
            continue;
        }
        fix.left.push_back({fmt::format("{}, on {}: {}", nameOf(error.kind), describe(stage.run.input), error.message),
                            stage.patch.original(error.location)});
    }
}

void noteClosest(Fix& fix, const Search& search) {
    constexpr std::size_t mostLines = 3;
    std::set<std::pair<std::string, unsigned>> lines;
    if (search.refuted) {
        const Stage& stage = *search.refuted;
        const std::string verdict =
            stage.proof->failure ? "fails on " + describe(stage.run.input) : "was not proven in time";
        for (const FixEdit& edit : stage.patch.describe()) {
            if (lines.emplace(edit.location.file, edit.location.line).second) {
                fix.left.push_back({fmt::format("to {} mends one input, but {}", edit.message, verdict),
                                    {edit.location.file, edit.location.line}});
            }
        }
    }
    for (const Attempt& attempt : search.closest) {
        const Candidate& first = attempt.candidates.front();
        if (attempt.candidates.size() == 1 && lines.size() < mostLines &&
            lines.emplace(first.edits.front().file, first.line).second) {
            const std::string effect = attempt.lossShare == 0
                                           ? "mends one input, but not all others"
                                           : fmt::format("leaves {:.0f}% of the difference", 100 * attempt.lossShare);
            fix.left.push_back(
                {fmt::format("to {} {}", first.message, effect), {first.edits.front().file, first.line}});
        }
    }
}

}  // namespace

Fix describeSearch(const Search& search, const RunResult& original) {
    Fix fix;
    const std::optional<Stage>& offer = search.offer;
    fix.edits = offer ? offer->patch.describe() : std::vector<FixEdit>{};
    fix.isComplete = offer && offer->proof && offer->proof->holds();
    if (fix.isComplete) {
        fix.proof = describeProof(*offer->proof, search);
        fix.proof +=
            original.expectations.empty() ? "" : " The variant's `expect` still lists the findings that are gone.";
        return fix;
    }
    if (!offer) {
        fix.proof = fmt::format("None of {} mends the variant.", counted(search.tried, "edit"));
        noteClosest(fix, search);
    } else if (offer->proof) {
        fix.proof = fmt::format(
            "This is only a part, and is not proven. It passes on {} of {}, and no edit mends the rest. If your "
            "program never uses such an input, say in [params] what is legal.",
            offer->proof->passed, counted(offer->proof->passed + offer->proof->failed, "other input"));
        noteErrors(fix, *offer);
    } else {
        fix.proof = "This is only a part, and is not proven. Each edit removes a fault, and no edit mends the rest.";
        noteErrors(fix, *offer);
    }
    fix.proof += search.oracle == Oracle::None ? " With a reference, far more edits could be tried." : "";
    fix.proof += search.ranOutOfTime ? " The time was up; --budget gives more." : "";
    if (!search.trouble.empty()) {
        fix.left.push_back({"some edits could not be tried: " + search.trouble});
    }
    return fix;
}

}  // namespace clcheck::fix
