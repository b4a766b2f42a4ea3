#include "tools/exec/places/program_places.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "core/support/error.hpp"
#include "core/support/files.hpp"
#include "reports/printable.hpp"
#include "tools/exec/places/finding_places.hpp"

namespace clcheck {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t callersOfFinding = 3;
constexpr std::size_t callersOfNote = 2;

/// Where programs keep the pieces of their kernels, apart from `.cl` files.
std::vector<fs::path> neighboursOf(const fs::path& file) {
    constexpr std::size_t mostEntries = 500;
    const std::set<fs::path> endings{".py", ".h", ".hpp", ".inc", ".clh", ".cl", ".ocl", ".opencl"};
    std::vector<fs::path> files;
    std::error_code failure;
    fs::directory_iterator entry(file.parent_path(), failure);
    for (std::size_t count = 0; entry != end(entry) && count < mostEntries; entry.increment(failure), ++count) {
        if (endings.contains(entry->path().extension())) {
            files.push_back(entry->path());
        }
    }
    std::ranges::sort(files);
    return files;
}

}  // namespace

const std::optional<std::string>& ProgramPlaces::textOf(const fs::path& file) {
    constexpr std::uintmax_t largestSource = 8 << 20;
    const auto [entry, isNew] = texts_.try_emplace(file);
    std::error_code failure;
    if (isNew && fs::is_regular_file(file, failure) && fs::file_size(file, failure) <= largestSource) {
        try {
            entry->second = readFile(file);
        } catch (const Error&) {
            // The place is still named, without its text.
        }
    }
    return entry->second;
}

std::string ProgramPlaces::addSource(const fs::path& file, RunResult& run) {
    std::string name = shortestName(file);
    if (const auto& text = textOf(file)) {
        run.sources.try_emplace(name, *text);
    }
    return name;
}

Location ProgramPlaces::lineOf(const Caller& caller, RunResult& run) {
    seenCallers_.push_back(caller);
    if (caller.location.line == 0) {
        return {};
    }
    const auto& text = textOf(caller.location.file);
    Location place = text ? spanOfCall(caller.location, lineOfText(*text, caller.location.line)) : caller.location;
    place.file = addSource(caller.location.file, run);
    return place;
}

void ProgramPlaces::placeCall(Location& location, const Note* note, std::vector<Note>& notes, RunResult& run) {
    const auto stack = host::stackIn(location);
    const OwnCallers own =
        ownCallersAmong(symbolizer_.callersOf(withoutRuntimeLibraries(stack.value_or(host::Stack{}))));
    const bool isKnown = !own.call.frame.file.empty();
    location = isKnown ? lineOf(own.call, run) : (stack ? Location{} : location);
    if (note != nullptr) {
        Note& placed = notes.emplace_back(*note);
        placed.role = stack && !placed.role ? NoteRole::Call : placed.role;
        placed.message +=
            isKnown && location.line == 0 ? " (in " + functionInModule(own.call) + "; -g gives the line)" : "";
    } else if (isKnown && location.line == 0) {
        notes.push_back({"the call is in " + functionInModule(own.call) + "; build it with -g to get the line"});
    }
    if (note == nullptr && !own.library.empty()) {
        notes.push_back({"the call is made on its behalf by " + own.library});
    }
    const std::size_t count = std::min(own.callers.size(), note == nullptr ? callersOfFinding : callersOfNote);
    for (const Caller& caller : std::span(own.callers).first(count)) {
        Note call{fmt::format("called from `{}`", shortFunctionName(caller.function)), lineOf(caller, run),
                  NoteRole::Call};
        const auto isSame = [&](const Note& shown) {
            return shown.message == call.message && shown.location == call.location;
        };
        // Stacks meet, and a comprehension in Python is called from its own line.
        if (std::ranges::none_of(notes, isSame) && (call.location.line == 0 || call.location != location)) {
            notes.push_back(std::move(call));
        }
    }
}

void ProgramPlaces::placeCalls(Finding& finding, RunResult& run) {
    std::vector<Note> notes;
    placeCall(finding.location, nullptr, notes, run);
    for (Note& note : finding.notes) {
        placeCall(note.location, &note, notes, run);
    }
    finding.notes = std::move(notes);
    // The finding's notes already tell of the callers that matter.
    std::vector<Note> unused;
    if (finding.origin && host::stackIn(finding.origin->location)) {
        placeCall(finding.origin->location, nullptr, unused, run);
    }
    for (TimelineEntry& entry : finding.timeline) {
        placeCall(entry.location, nullptr, unused, run);
    }
}

/// The likeliest come first.
std::vector<fs::path> ProgramPlaces::candidateFiles() {
    std::vector<fs::path> files;
    std::set<fs::path> seen;
    const auto add = [&](const std::vector<fs::path>& more) {
        std::ranges::copy_if(more, std::back_inserter(files),
                             [&](const fs::path& file) { return !isForeignSource(file) && seen.insert(file).second; });
    };
    for (const Caller& caller : seenCallers_) {
        add({caller.location.file});
    }
    const std::vector<fs::path> onStacks = files;
    add(namer_.nearbyFiles());
    std::set<std::string> modules;
    for (const Caller& caller : seenCallers_) {
        if (caller.frame.pythonFunction.empty() && modules.insert(caller.frame.file).second) {
            add(symbolizer_.sourceFilesOf(caller.frame.file));
        }
    }
    for (const fs::path& file : onStacks) {
        add(neighboursOf(file.empty() ? fs::current_path() / "." : file));
    }
    return files;
}

void ProgramPlaces::locate(RunResult& run, Location call) {
    seenCallers_.clear();
    for (auto* findings : {&run.findings, &run.silenced}) {
        for (Finding& finding : *findings) {
            placeCalls(finding, run);
        }
    }
    std::vector<Note> unused;
    std::vector<Location*> calls = placesOfTraces(run);
    calls.push_back(&call);
    for (Location* place : calls) {
        if (host::stackIn(*place)) {
            placeCall(*place, nullptr, unused, run);
        }
    }
    std::optional<std::vector<fs::path>> candidates;
    std::map<std::string, BareText> kernels;
    for (Location* place : sourcePlacesOf(run)) {
        if (place->line != 0 && namer_.isGenerated(place->file) && run.sources.contains(place->file)) {
            candidates = candidates ? std::move(candidates) : candidateFiles();
            const BareText& kernel = kernels.try_emplace(place->file, "", run.sources[place->file]).first->second;
            placeInOrigin(*place, kernel, *candidates, run);
        }
    }
    for (auto* findings : {&run.findings, &run.silenced}) {
        for (Finding& finding : *findings) {
            finding.message = finding.race ? raceInWords(*finding.race) : finding.message;
        }
    }
}

void ProgramPlaces::placeInOrigin(Location& place, const BareText& kernel, const std::vector<fs::path>& candidates,
                                  RunResult& run) {
    std::optional<BareText::Match> best;
    for (const fs::path& file : candidates) {
        // The program's executable holds the source too.
        if (const auto& text = textOf(file); text && text->find('\0') == std::string::npos) {
            const auto match = bareTexts_.try_emplace(file, file, *text).first->second.find(kernel, place);
            best = match && (!best || match->length > best->length) ? match : best;
        }
    }
    if (best) {
        place = best->location;
        place.file = addSource(place.file, run);
    }
}

}  // namespace clcheck
