#include "tools/explore/plausibility.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/support/listing.hpp"
#include "core/support/text.hpp"
#include "tools/explore/dice.hpp"

namespace clcheck {
namespace {

/// Those that held, but for the 0 and -1 that mark missing data.
std::set<std::uint64_t> heldEqualities(const TrialOutcome& outcome) {
    std::set<std::uint64_t> sites;
    for (const Comparison& comparison : outcome.comparisons) {
        const auto holds = [](const auto& pair) {
            return pair.first == pair.second && pair.first != 0 && pair.first != -1;
        };
        if (comparison.isEquality && comparison.isAgainstConstant && std::ranges::any_of(comparison.operands, holds)) {
            sites.insert(comparison.site);
        }
    }
    return sites;
}

/// Code that only the changed contents reach shows that its author expects them.
bool failsInNewCode(const FailingInput& failing, const TrialOutcome& unchanged) {
    const auto isNew = [&](const LineCoverage& line) {
        const auto before = std::ranges::find(unchanged.coverage, fileAndLineOf(line), fileAndLineOf);
        const Location& place = failing.fault.location;
        // A mismatch has no line of its own.
        if (before == unchanged.coverage.end() ||
            (failing.fault.kind != Kind::Mismatch && (line.line != place.line || line.file != place.file))) {
            return false;
        }
        const auto isAsBefore = [](std::uint64_t now, std::uint64_t then) { return now == 0 || then != 0; };
        return !isAsBefore(line.count, before->count) ||
               !std::ranges::equal(line.branches, before->branches, isAsBefore);
    };
    return std::ranges::any_of(failing.outcome.coverage, isNew) ||
           !std::ranges::includes(heldEqualities(unchanged), heldEqualities(failing.outcome));
}

/// In encoded data each place has its own meaning. If the same number does harm nearly anywhere, the data is a table of
/// indices or labels, and the number is simply none of them.
bool failsAnywhere(const FailingInput& failing, const InputBuffer& buffer,
                   const std::function<TrialOutcome(const Overrides&)>& run) {
    constexpr std::size_t mostPlaces = 16;
    const ContentsPatch& patch = patchOf(failing.input, buffer);
    const std::size_t places = std::min(buffer.count(), mostPlaces);
    if (patch.size() != 1 || places < 2) {
        return false;
    }
    std::size_t passes = 0;
    Dice dice(buffer.count());
    for (std::size_t step = 0; step < places && 4 * passes <= places; ++step) {
        ContentsPatch moved;
        buffer.put(places == buffer.count() ? step : dice.below(buffer.count()), patch.begin()->second, moved,
                   Reach::Free);
        passes += run(withPatch(failing.input, buffer, std::move(moved))).faults.empty() ? 1 : 0;
    }
    return 4 * passes <= places;
}

}  // namespace

std::vector<std::string> doubtfulBuffers(const FailingInput& failing,
                                         const std::function<TrialOutcome(const Overrides&)>& run) {
    std::vector<const InputBuffer*> guessed;
    Overrides unchanged = failing.input;
    for (const InputBuffer& buffer : failing.buffers.all()) {
        if (!buffer.isStated() && unchanged.patches.erase(buffer.name()) != 0) {
            guessed.push_back(&buffer);
        }
    }
    if (guessed.empty()) {
        return {};
    }
    const TrialOutcome before = run(unchanged);
    if (before.has(failing.fault) || (!before.coverage.empty() && failsInNewCode(failing, before))) {
        return {};
    }
    std::vector<std::string> doubtful;
    for (const InputBuffer* buffer : guessed) {
        const ContentsPatch& patch = patchOf(failing.input, *buffer);
        // Numbers like the case's can still break a rule between them, as two equal indices do. The checks notice that
        // before the outputs differ.
        const bool isWrongOnLikeData = failing.fault.kind == Kind::Mismatch && buffer->allows(patch, Reach::Shown);
        if (!isWrongOnLikeData &&
            (!buffer->isEncoded(patch, before.comparisons) || failsAnywhere(failing, *buffer, run))) {
            doubtful.push_back(buffer->name());
        }
    }
    return doubtful;
}

std::vector<std::string> describeChanges(const Overrides& input, const InputBuffers& buffers) {
    constexpr std::size_t mostListed = 7;
    std::vector<std::string> sentences;
    for (const InputBuffer& buffer : buffers.all()) {
        const ContentsPatch& patch = patchOf(input, buffer);
        std::vector<std::string> changes;
        for (const auto& [index, number] : patch) {
            const Number old = buffer.at(index);
            changes.push_back(
                fmt::format("[{}] from {} to {}", index,
                            isFloating(buffer.typeAt(index)) ? fmt::format("{:.6g}", old) : formatNumber(old),
                            formatNumber(number)));
        }
        const char* standing = buffer.isStated() ? "the case calls that legal"
                               : buffer.allows(patch, Reach::Shown)
                                   ? "the case does not say what is legal, but its data has that range"
                                   : "the case does not say what is legal, and its data has no such numbers";
        if (!changes.empty()) {
            sentences.push_back(fmt::format("{} of `{}`: {}; {}", counted(changes.size(), "number"), buffer.name(),
                                            listInWords(changes, mostListed), standing));
        }
    }
    return sentences;
}

}  // namespace clcheck
