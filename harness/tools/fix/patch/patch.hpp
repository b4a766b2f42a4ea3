#pragma once

#include <map>
#include <optional>
#include <set>

#include "core/protocol/edit_candidate.hpp"
#include "core/results/fix.hpp"

namespace clcheck::fix {

/// Texts without a byte-order mark, by their names relative to the case's folder.
using Files = std::map<std::string, std::string>;

/// Edits that were made one after another, kept as disjoint edits of the original files.
class Patch {
public:
    explicit Patch(const Files& originals) : originals_(&originals) {}

    /// The candidates' offsets refer to this patch's texts. New lines get their file's line ends.
    [[nodiscard]] Patch with(const std::vector<Candidate>& candidates) const;
    /// A number for each candidate that was not certain, and that no later one has edited again. The oldest first.
    [[nodiscard]] std::vector<std::size_t> uncertainSteps() const;
    [[nodiscard]] Patch without(std::size_t step) const;
    /// This patch has grown from `taken`. Gives what it would be had it grown from `other`, if no later edit touches
    /// the place where the two differ.
    [[nodiscard]] std::optional<Patch> exchanging(const Patch& taken, const Patch& other) const;
    /// The kernels that are not launched and whose code it changes, leaving out edits that are certain.
    [[nodiscard]] std::set<std::string> sharedWith() const;
    [[nodiscard]] bool hasFittedNumber() const;
    /// See the members of Candidate.
    [[nodiscard]] std::set<double> chosenNumbers() const;
    [[nodiscard]] std::set<std::string> assumedBounds() const;
    [[nodiscard]] std::set<std::string> limits() const;

    [[nodiscard]] bool isEmpty() const { return changes_.empty(); }
    /// Only those that it changes.
    [[nodiscard]] Files files() const;
    [[nodiscard]] std::vector<TextEdit> editsOf(const std::string& file) const;
    [[nodiscard]] std::vector<FixEdit> describe() const;
    /// The place in the original of a place in the patched text.
    [[nodiscard]] Location original(const Location& patched) const;

private:
    struct Change {
        TextEdit edit;
        std::string message;
        std::size_t step = 0;  ///< 0 for one that must stay.
        std::vector<std::string> sharedWith;
        bool isFitted = false;
        std::set<double> chosenNumbers;
        std::set<std::string> assumedBounds;
        std::set<std::string> limits;
    };

    template <typename Value>
    [[nodiscard]] std::set<Value> unionOf(std::set<Value> Change::*member) const {
        std::set<Value> all;
        for (const Change& change : changes_) {
            all.insert((change.*member).begin(), (change.*member).end());
        }
        return all;
    }
    void add(Change added);

    const Files* originals_;
    std::size_t steps_ = 0;
    std::vector<Change> changes_;  ///< In the order of files and offsets.
};

/// With the candidate's open number filled in.
Candidate withNumber(Candidate candidate, double number);

bool overlap(const Candidate& first, const Candidate& second);

}  // namespace clcheck::fix
