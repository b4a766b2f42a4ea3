#include "tools/fix/patch/patch.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace clcheck::fix {
namespace {

Location locate(const TextEdit& edit, std::string_view text) {
    const std::string_view before = text.substr(0, edit.offset);
    const std::size_t lineStart = before.find_last_of('\n') + 1;
    return {edit.file, static_cast<unsigned>(std::ranges::count(before, '\n') + 1),
            static_cast<unsigned>(edit.offset - lineStart + 1), static_cast<unsigned>(edit.length)};
}

}  // namespace

Patch Patch::with(const std::vector<Candidate>& candidates) const {
    std::vector<Change> added;
    Patch longer = *this;
    for (const Candidate& candidate : candidates) {
        const std::size_t step = candidate.basis == Basis::Certain ? 0 : ++longer.steps_;
        for (const TextEdit& edit : candidate.edits) {
            added.push_back({edit,
                             candidate.message,
                             step,
                             step == 0 ? std::vector<std::string>{} : candidate.sharedWith,
                             candidate.isFitted,
                             candidate.chosenNumber == 0 ? std::set<double>{} : std::set{candidate.chosenNumber},
                             {candidate.assumedBounds.begin(), candidate.assumedBounds.end()},
                             {candidate.limits.begin(), candidate.limits.end()}});
        }
    }
    // From the end, so that the offsets of the others stay true.
    std::ranges::stable_sort(added, {},
                             [](const Change& change) { return std::pair(change.edit.offset, change.edit.length); });
    std::for_each(added.rbegin(), added.rend(), [&](const Change& change) { longer.add(change); });
    return longer;
}

std::vector<std::size_t> Patch::uncertainSteps() const {
    std::set<std::size_t> steps;
    for (const Change& change : changes_) {
        steps.insert(change.step);
    }
    return {steps.upper_bound(0), steps.end()};
}

Patch Patch::without(std::size_t step) const {
    Patch shorter = *this;
    std::erase_if(shorter.changes_, [&](const Change& change) { return change.step == step; });
    return shorter;
}

std::optional<Patch> Patch::exchanging(const Patch& taken, const Patch& other) const {
    const auto has = [](const Patch& patch, const Change& change) {
        return std::ranges::count(patch.changes_, change.edit, &Change::edit) > 0;
    };
    if (!std::ranges::all_of(taken.changes_, [&](const Change& own) { return has(other, own) || has(*this, own); })) {
        return std::nullopt;
    }
    Patch exchanged = *this;
    std::erase_if(exchanged.changes_, [&](const Change& change) { return has(taken, change) && !has(other, change); });
    for (const Change& added : other.changes_) {
        if (has(taken, added)) {
            continue;
        }
        if (std::ranges::any_of(exchanged.changes_, [&](const Change& kept) {
                return kept.edit.file == added.edit.file && kept.edit.offset < added.edit.end() &&
                       added.edit.offset < kept.edit.end();
            })) {
            return std::nullopt;
        }
        exchanged.changes_.push_back(added);
    }
    std::ranges::stable_sort(exchanged.changes_, {}, [](const Change& change) {
        return std::tie(change.edit.file, change.edit.offset, change.edit.length);
    });
    return exchanged;
}

std::set<std::string> Patch::sharedWith() const {
    std::set<std::string> kernels;
    for (const Change& change : changes_) {
        kernels.insert(change.sharedWith.begin(), change.sharedWith.end());
    }
    return kernels;
}

bool Patch::hasFittedNumber() const {
    return std::ranges::any_of(changes_, &Change::isFitted);
}

std::set<double> Patch::chosenNumbers() const {
    return unionOf(&Change::chosenNumbers);
}

std::set<std::string> Patch::assumedBounds() const {
    return unionOf(&Change::assumedBounds);
}

std::set<std::string> Patch::limits() const {
    return unionOf(&Change::limits);
}

void Patch::add(Change added) {
    TextEdit& edit = added.edit;
    std::string& message = added.message;
    const std::string& original = originals_->at(edit.file);
    if (original.find("\r\n") != std::string::npos) {
        edit.text = replaceAll(replaceAll(edit.text, "\r\n", "\n"), "\n", "\r\n");
    }
    // The range of the patched text that this edit and those it runs into cover, and how far that has moved.
    std::size_t begin = edit.offset;
    std::size_t end = edit.end();
    std::size_t shiftBefore = 0;
    std::size_t shiftAfter = 0;
    std::size_t shift = 0;
    std::vector<Change> kept;
    for (const Change& change : changes_) {
        const bool isInFile = change.edit.file == edit.file;
        const std::size_t from = change.edit.offset + shift;
        const std::size_t to = from + change.edit.text.size();
        shift += isInFile ? change.edit.text.size() - change.edit.length : 0;
        if (isInFile && to <= edit.offset) {
            shiftBefore = shiftAfter = shift;
        }
        if (!isInFile || to <= edit.offset || from >= edit.end()) {
            kept.push_back(change);
            continue;
        }
        begin = std::min(begin, from);
        end = std::max(end, to);
        shiftAfter = shift;
        added.isFitted = added.isFitted || change.isFitted;
        added.chosenNumbers.insert(change.chosenNumbers.begin(), change.chosenNumbers.end());
        added.assumedBounds.insert(change.assumedBounds.begin(), change.assumedBounds.end());
        added.limits.insert(change.limits.begin(), change.limits.end());
        added.sharedWith.insert(added.sharedWith.end(), change.sharedWith.begin(), change.sharedWith.end());
        if (message.find(change.message) == std::string::npos) {
            message = change.message.ends_with(message) ? change.message
                                                        : fmt::format("{}; then {}", change.message, message);
        }
    }
    const std::string patched = withEdits(original, editsOf(edit.file));
    const TextEdit merged{edit.file, begin - shiftBefore, (end - shiftAfter) - (begin - shiftBefore),
                          withEdits(patched.substr(begin, end - begin), {edit}, begin)};
    std::size_t position = 0;
    for (shift = 0; position < kept.size() && kept[position].edit.file <= edit.file; ++position) {
        const TextEdit& other = kept[position].edit;
        if (other.file == edit.file && other.offset + shift + other.text.size() > begin) {
            break;
        }
        shift += other.file == edit.file ? other.text.size() - other.length : 0;
    }
    kept.insert(
        kept.begin() + static_cast<std::ptrdiff_t>(position),
        {merged, std::move(message), kept.size() == changes_.size() ? added.step : 0, std::move(added.sharedWith),
         added.isFitted, std::move(added.chosenNumbers), std::move(added.assumedBounds), std::move(added.limits)});
    changes_ = std::move(kept);
}

std::vector<TextEdit> Patch::editsOf(const std::string& file) const {
    std::vector<TextEdit> edits;
    for (const Change& change : changes_) {
        if (change.edit.file == file) {
            edits.push_back(change.edit);
        }
    }
    return edits;
}

Files Patch::files() const {
    Files files;
    for (const Change& change : changes_) {
        const std::string& name = change.edit.file;
        if (!files.contains(name)) {
            files[name] = withEdits(originals_->at(name), editsOf(name));
        }
    }
    return files;
}

std::vector<FixEdit> Patch::describe() const {
    std::vector<FixEdit> edits;
    edits.reserve(changes_.size());
    for (const Change& change : changes_) {
        edits.push_back({locate(change.edit, originals_->at(change.edit.file)), change.edit.text, change.message});
    }
    return edits;
}

Location Patch::original(const Location& patched) const {
    std::ptrdiff_t line = patched.line;
    for (const TextEdit& edit : editsOf(patched.file)) {
        const std::string_view text = originals_->at(edit.file);
        const std::ptrdiff_t first = locate(edit, text).line;
        const auto added = std::ranges::count(edit.text, '\n');
        const auto removed = std::ranges::count(text.substr(edit.offset, edit.length), '\n');
        line = first > line ? line : std::max(first, line - added + removed);
    }
    return {patched.file, static_cast<unsigned>(line)};
}

Candidate withNumber(Candidate candidate, double number) {
    if (candidate.numberKind == NumberKind::None) {
        return candidate;
    }
    std::string text = fmt::format("{}", std::llround(number));
    if (candidate.numberKind != NumberKind::Integer) {
        text = fmt::format("{}", static_cast<float>(number));
        text += text.find_first_of(".e") == std::string::npos ? ".0" : "";
        text += candidate.numberKind == NumberKind::Float ? "f" : "";
    }
    const auto fill = [&](std::string& into) {
        const std::string open(openNumber);
        if (number < 0) {
            into = replaceAll(into, "+ " + open, "- " + text.substr(1));
        }
        into = replaceAll(into, "`" + open + "`", "`" + text + "`");
        // On its own it might follow a minus sign.
        into = replaceAll(into, open, number < 0 ? "(" + text + ")" : text);
    };
    fill(candidate.message);
    for (TextEdit& edit : candidate.edits) {
        fill(edit.text);
    }
    for (Choice& choice : candidate.choices) {
        fill(choice.text);
    }
    const bool isOffByOne = candidate.numberKind == NumberKind::Integer && std::abs(number - candidate.number) == 1;
    candidate.cost += isOffByOne ? 0 : 4 + static_cast<int>(text.size() / 2);
    candidate.numberKind = NumberKind::None;
    candidate.isFitted = !isOffByOne;
    candidate.chosenNumber = isOffByOne ? 0 : number;
    return candidate;
}

bool overlap(const Candidate& first, const Candidate& second) {
    for (const TextEdit& one : first.edits) {
        for (const TextEdit& other : second.edits) {
            if (one.file == other.file && one.offset <= other.end() && other.offset <= one.end()) {
                return true;
            }
        }
    }
    return false;
}

}  // namespace clcheck::fix
