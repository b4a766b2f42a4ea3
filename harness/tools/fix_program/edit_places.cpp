#include "tools/fix_program/edit_places.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/results/same_line.hpp"
#include "reports/printable.hpp"
#include "tools/exec/places/program_places.hpp"
#include "tools/fix_program/value_origins.hpp"

namespace clcheck::fix {
namespace {

/// A function that takes no arguments cannot have been given a wrong one.
bool passesArguments(const Location& call, const std::map<std::string, std::string>& sources) {
    const auto text = sources.find(call.file);
    const std::string line(text == sources.end() ? "" : lineOfText(text->second, call.line));
    for (auto open = line.find('('); open != std::string::npos; open = line.find('(', open + 1)) {
        if (line.substr(open + 1, 1) != ")") {
            return true;
        }
    }
    return false;
}

/// The last line up to the call's that has the word; else the first after it.
Location lineWith(const std::string& word, const Location& call, const std::string& text) {
    Location found;
    for (auto at = text.find(word); at != std::string::npos; at = text.find(word, at + 1)) {
        const auto line = static_cast<unsigned>(std::ranges::count(std::string_view(text).substr(0, at), '\n') + 1);
        found = line <= call.line || found.line == 0 ? Location{call.file, line} : found;
    }
    return found;
}

class Discounts {
public:
    static constexpr int forRemedy = 11;
    static constexpr int forError = 8;
    static constexpr int forNoteOfError = 4;

    void add(const Location& place, int discount) {
        if (place.line != 0) {
            int& known = byLine_[{place.file, place.line}];
            known = std::max(known, discount);
        }
    }

    void add(const Finding& finding) {
        const int share = finding.severity == Severity::Error && finding.kind != Kind::Mismatch ? 1 : 3;
        add(finding.location, forError / share);
        add(finding.origin ? finding.origin->location : Location{}, forError / share);
        for (const Note& note : finding.notes) {
            add(note.location, forNoteOfError / share);
        }
        for (const Location& place : finding.fedBy) {
            add(place, forNoteOfError / share);
        }
    }

    [[nodiscard]] int of(const std::vector<Note>& lines) const {
        int most = 0;
        for (const Note& line : lines) {
            const auto known = byLine_.find({line.location.file, line.location.line});
            most = std::max(most, known == byLine_.end() ? 0 : known->second);
        }
        return most;
    }

private:
    std::map<std::pair<std::string, unsigned>, int> byLine_;
};

}  // namespace

EditPlaces::EditPlaces(const std::vector<std::string>& command, const Baseline& baseline,
                       const std::vector<Candidate>& candidates) {
    for (const SeenCall& call : baseline.calls) {
        calls_[call.site];
        for (const SeenArgument& argument : call.arguments) {
            calls_[argument.site];
        }
    }
    for (const Candidate& candidate : candidates) {
        kernelLines_[{candidate.edits.front().file, candidate.line}];
    }
    // Each is the place of a finding of its own, whose notes then tell of its callers.
    RunResult run{.sources = baseline.sources.files};
    std::ranges::transform(calls_, std::back_inserter(run.findings),
                           [](const auto& call) { return Finding{.location = {call.first}}; });
    std::ranges::transform(kernelLines_, std::back_inserter(run.findings), [](const auto& line) {
        return Finding{.location = {line.first.first, line.first.second}};
    });
    SourceNamer namer(command);
    namer.rename(run);
    ProgramPlaces(namer).locate(run);
    sources_ = std::move(run.sources);
    auto placed = run.findings.begin();
    for (auto& [site, line] : calls_) {
        const auto caller = std::ranges::find(placed->notes, NoteRole::Call, &Note::role);
        if (caller != placed->notes.end() && passesArguments(caller->location, sources_)) {
            callers_[site] = caller->location;
        }
        line = placed++->location;
    }
    for (auto& [own, line] : kernelLines_) {
        line = {placed->location.file, placed->location.line};
        ++placed;
    }
}

Location EditPlaces::ofKernelLine(const std::string& file, unsigned line) const {
    return kernelLines_.at({file, line});
}

std::vector<Note> EditPlaces::originsOf(const ProgramEdit& edit, const std::string& site) const {
    const Location& call = calls_.at(site);
    const auto text = sources_.find(call.file);
    if (text == sources_.end()) {
        return {};
    }
    if (!edit.option.empty()) {
        return {{"the option is written here", lineWith(edit.option, call, text->second)}};
    }
    const auto [known, isNew] = assignments_.try_emplace({site, edit.part});
    if (isNew && edit.part != CallPart::Any) {
        known->second = originsOfValue(call, edit.part, text->second);
    }
    return known->second;
}

std::vector<Note> EditPlaces::linesOf(const ProgramEdit& edit) const {
    if (edit.source) {
        return {{edit.message, ofKernelLine(edit.source->edits.front().file, edit.source->line)}};
    }
    std::vector<Note> lines;
    const auto add = [&](const Note& note) {
        const auto isSame = [&](const Note& other) { return isOnSameLine(other.location, note.location); };
        if ((note.location.line != 0 || lines.empty()) && std::ranges::none_of(lines, isSame)) {
            lines.push_back({note.message, {note.location.file, note.location.line}});
        }
    };
    for (const std::string& site : edit.sites) {
        const bool hasLine = calls_.at(site).line != 0;
        add({edit.message + (hasLine ? "" : " (build the program with -g to get the line)"), calls_.at(site)});
    }
    for (const std::string& site : edit.sites) {
        std::ranges::for_each(originsOf(edit, site), add);
        if (callers_.contains(site) && !edit.isInCallee) {
            add({"the call was only changed where this line leads to it, so the mistake may be here",
                 callers_.at(site)});
        }
    }
    return lines;
}

void orderEdits(std::vector<ProgramEdit>& edits, const EditPlaces& places, const CheckedProgram& checked) {
    Discounts findings;
    Discounts suspects;
    for (const RunResult& run : checked.runs) {
        for (const Finding& finding : run.findings) {
            findings.add(finding);
        }
    }
    for (int discount = 6; const Suspect& suspect : checked.suspects) {
        suspects.add(suspect.location, discount--);
        for (const Note& note : suspect.evidence) {
            suspects.add(note.location, 2);
        }
    }
    for (ProgramEdit& edit : edits) {
        const std::vector<Note> lines = places.linesOf(edit);
        // What is wrong with an argument is often found at the launch.
        const int atLaunch = edit.launchSite.empty() ? 0 : findings.of({{{}, places.callLines().at(edit.launchSite)}});
        const int atFinding = edit.isRemedy() ? Discounts::forRemedy : std::max(findings.of(lines), atLaunch);
        edit.isAtError = atFinding >= Discounts::forNoteOfError;
        edit.cost -= std::max(atFinding, suspects.of(lines));
        // Many sizes of a launch keep a program passing, and few of them remove an error.
        const bool resizesLaunch = edit.part == CallPart::GlobalSize || edit.part == CallPart::LocalSize;
        edit.cost += checked.outcome.passes && resizesLaunch ? Discounts::forError : 0;
    }
    std::ranges::stable_sort(edits, {}, &ProgramEdit::cost);
}

}  // namespace clcheck::fix
