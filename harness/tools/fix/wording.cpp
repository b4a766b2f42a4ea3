#include "tools/fix/wording.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/support/text.hpp"

namespace clcheck::fix {
namespace {

std::string listed(const std::vector<std::string>& items) {
    if (items.size() < 2) {
        return items.empty() ? "" : items.front();
    }
    return fmt::format("{} and {}", fmt::join(items.begin(), items.end() - 1, ", "), items.back());
}

template <typename Names>
std::vector<std::string> quoted(const Names& names, std::string_view mark = "`") {
    std::vector<std::string> items;
    items.reserve(names.size());
    for (const std::string& name : names) {
        items.push_back(fmt::format("{0}{1}{0}", mark, name));
    }
    return items;
}

/// What the inputs that passed have changed, and what they have not.
struct Varied {
    std::vector<std::string> changed;  ///< In words.
    std::set<std::string> fixedNames;
    bool hasSizes = false;
};

Varied variedIn(const Validation& validation, const Inputs& inputs) {
    const std::string prefix = argumentSetting("");
    std::set<std::string> names;
    for (const Overrides& input : validation.passed) {
        for (const auto& [setting, value] : input.params) {
            if (!inputs.own.params.contains(setting) || inputs.own.params.at(setting) != value) {
                names.insert(setting.substr(setting.starts_with(prefix) ? prefix.size() : 0));
            }
        }
    }
    Varied varied{.hasSizes = std::ranges::find_first_of(inputs.sizes, names) != inputs.sizes.end()};
    const auto note = [&](const char* words, auto member) {
        if (std::ranges::any_of(validation.passed,
                                [&](const Overrides& input) { return input.*member != inputs.own.*member; })) {
            varied.changed.emplace_back(words);
        }
    };
    note("the seed", &Overrides::seed);
    note("the kind of data (edge values)", &Overrides::edges);
    note("the group size", &Overrides::local);
    std::ranges::move(quoted(names), std::back_inserter(varied.changed));
    for (const Variation& variation : inputs.variations) {
        if (!names.contains(variation.name) && !variation.variesWithEqual) {
            varied.fixedNames.insert(variation.name);
        }
    }
    return varied;
}

std::string describeValidation(const Search& search) {
    const Validation& validation = *search.offer->validation;
    const Varied varied = variedIn(validation, search.inputs);
    const std::string others =
        fmt::format("{}, which varied {}.", counted(validation.passed.size(), "other input"), listed(varied.changed));
    const Oracle oracle = search.inputs.oracle;
    std::string text;
    if (oracle == Oracle::Reference) {
        text = "With the patch the variant has no error and matches its reference, on its own input" +
               (validation.passed.empty() ? ". The case allows no other, so the patch fits this one input only."
                                          : " and on " + others);
    } else {
        text = oracle == Oracle::None
                   ? "The patch removes the findings. The case has no reference, so the output is unconfirmed."
                   : "With the patch the variant has no error and gives the expected values. The case has no "
                     "reference, so this shows only that it fits this one input.";
        text += validation.passed.empty() ? "" : " The checks also find no error on " + others;
    }
    std::vector<std::string> fixed = quoted(varied.fixedNames);
    fixed.insert(fixed.begin(), varied.hasSizes ? 0 : 1, "the sizes");
    text += fixed.empty() ? "" : fmt::format(" Not varied: {}.", listed(fixed));
    if (search.offer->patch.hasFittedNumber() && (!fixed.empty() || oracle != Oracle::Reference)) {
        text += " A number in the patch was fitted to the output, and may fit only these values.";
    }
    if (validation.inconclusive > 0) {
        text += fmt::format(" {} told nothing: refused, seemingly illegal, or off by float noise only.",
                            counted(validation.inconclusive, "further input"));
    }
    if (const auto& kept = search.sideEffects.kept; !kept.empty()) {
        text += fmt::format(" It does no harm to the variant{} {}.", kept.size() == 1 ? "" : "s",
                            listed(quoted(kept, "'")));
    }
    if (search.alternatives > 0) {
        text += fmt::format(" {} also gave the right output; this is the smallest that holds.",
                            counted(search.alternatives, "other edit"));
    }
    text += search.cut == Cut::Time ? " The time was up before all edits of this size had been tried." : "";
    return text;
}

void describeTie(Fix& fix, const Search& search) {
    const std::string& name = search.contest.partingName;
    fix.testedOn = fmt::format(
        "Two edits cannot be told apart, so neither is offered. Both pass on every input that can be judged, and they "
        "give different outputs once {}. {}",
        name.empty() ? "the input is another" : fmt::format("`{}` has another value", name),
        search.inputs.oracle == Oracle::Reference
            ? "Choose one yourself, or give the case values that differ from each other."
            : "Choose one yourself, or give the case a reference.");
    for (const Candidate* edit : {&search.contest.tie->chosen, &search.contest.tie->alternative}) {
        fix.left.push_back(
            {edit->message, search.contest.tie->before.original({edit->edits.front().file, edit->line})});
    }
}

std::string describeFailure(const Search& search) {
    const std::string tried = counted(search.tried, "edit");
    if (search.cut != Cut::None) {
        return fmt::format(
            "The search was cut short after {}, {}", tried,
            search.cut == Cut::Time ? "since the time was up; --budget gives more." : "by an interruption.");
    }
    if (!search.trouble.empty()) {
        return fmt::format("The search was cut short after {}, since the others could not be tried.", tried);
    }
    if (!search.guesses.empty()) {
        return "An edit that nothing shows to be right is not offered.";
    }
    if (search.offer) {
        return "No edit fixes the rest.";
    }
    if (search.tried == 0) {
        return "No edit is known that these findings alone would justify.";
    }
    return fmt::format("None of {} fixes the variant{}.", tried,
                       search.harmful.empty() ? "" : " and is right for the others too");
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

using Lines = std::set<std::pair<std::string, unsigned>>;

void noteRefused(Fix& fix, const Search& search, Lines& lines) {
    for (const auto* notes : {&search.harmful, &search.guesses}) {
        for (const Note& note : *notes) {
            if (lines.emplace(note.location.file, note.location.line).second) {
                fix.left.push_back(note);
            }
        }
    }
}

void noteClosest(Fix& fix, const Search& search) {
    constexpr std::size_t mostLines = 3;
    Lines lines;
    noteRefused(fix, search, lines);
    if (search.refuted) {
        const Stage& stage = *search.refuted;
        const std::string verdict =
            stage.validation->failure ? "fails on " + describe(stage.run.input) : "its tests were cut short";
        for (const FixEdit& edit : stage.patch.describe()) {
            if (lines.emplace(edit.location.file, edit.location.line).second) {
                fix.left.push_back({fmt::format("to {} fixes one input, but {}", edit.message, verdict),
                                    {edit.location.file, edit.location.line}});
            }
        }
    }
    for (const Attempt& attempt : search.closest) {
        const Candidate& first = attempt.candidates.front();
        if (attempt.candidates.size() == 1 && lines.size() < mostLines &&
            lines.emplace(first.edits.front().file, first.line).second) {
            const std::string effect = attempt.lossShare == 0
                                           ? "fixes one input, but not all others"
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
    fix.isComplete = search.isValidated;
    if (search.contest.tie) {
        describeTie(fix, search);
        return fix;
    }
    if (offer && offer->validation && offer->validation->holds()) {
        if (const auto& untested = search.sideEffects.untested; !untested.empty()) {
            fix.testedOn = fmt::format(
                "This is not validated: it also changes code of {}, which no variant runs. Add a variant for that, or "
                "check it yourself. ",
                listed(quoted(untested)));
        }
        fix.testedOn += describeValidation(search);
        for (const OutputComparison& output : original.outputs) {
            if (output.tolerance.empty() && search.inputs.oracle != Oracle::None) {
                fix.testedOn += fmt::format(" `{}` has no expected values, so it is unconfirmed.", output.name);
            }
        }
        fix.testedOn +=
            original.expectations.empty() ? "" : " The variant's `expect` still lists the findings that are gone.";
        return fix;
    }
    if (!offer) {
        noteClosest(fix, search);
    } else if (const auto& validation = offer->validation) {
        fix.testedOn = fmt::format(
            "This is only a part, and is not validated. It passes on {} of {}. If your program never uses the others, "
            "say in [params] what is legal. ",
            validation->passed.size(), counted(validation->passed.size() + validation->failed, "other input"));
    } else {
        fix.testedOn = "This is only a part, and is not validated. Each edit removes a fault. ";
    }
    if (offer) {
        noteErrors(fix, *offer);
        Lines lines;
        noteRefused(fix, search, lines);
    }
    fix.testedOn += describeFailure(search);
    const bool lacksReference = search.inputs.oracle == Oracle::None && search.cut == Cut::None;
    fix.testedOn += lacksReference ? " With a reference, far more edits could be tried." : "";
    if (!search.trouble.empty()) {
        fix.left.push_back({"some edits could not be tried: " + search.trouble});
    }
    return fix;
}

}  // namespace clcheck::fix
