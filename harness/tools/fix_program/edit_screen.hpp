#pragma once

#include <deque>

#include "tools/fix/screen/guarded_batch.hpp"
#include "tools/fix_program/baseline.hpp"

namespace clcheck::fix {

/// Runs the program once with each edit, the likeliest first, and several at a time. Most edits of kernels are switched
/// on in a build that holds hundreds. Those that pass here are yet to be validated.
class EditScreen {
public:
    /// `edits` are in the order of their costs.
    EditScreen(const Program& program, const Baseline& baseline, const std::vector<Candidate>& candidates,
               const std::vector<ProgramEdit>& edits, Jobs& jobs);

    /// The next edits that pass, and those about as likely, the best first. Empty when edits or time have run out.
    std::vector<std::size_t> nextPassing();

    [[nodiscard]] std::size_t tried() const { return tried_; }
    /// Those with which fewer elements of the expectations are wrong, by that number.
    [[nodiscard]] const std::multimap<std::uint64_t, std::size_t>& improving() const { return improving_; }
    /// Those that pass only because the program's check no longer sees the result, with the reason.
    [[nodiscard]] const std::map<std::size_t, std::string>& blinding() const { return blinding_; }

private:
    struct Batch {
        enum class State { Unbuilt, Building, Ready, Unusable };

        std::vector<Candidate> candidates;
        std::optional<SwitchedSource> source;
        State state = State::Unbuilt;
        std::set<std::size_t> dropped;
        EditPlan plan;
        Outcome unchanged;
    };

    void build(Batch& batch);
    void giveUp(Batch& batch, const std::string& reason);
    /// False when none of at most this cost can start now.
    bool startNext(int highestCost);
    void startTrial(std::size_t index, const Batch* batch);
    void take(std::size_t index, const Outcome& outcome, const std::string& blindness, const Batch* batch);
    [[nodiscard]] Batch* batchOf(std::size_t index);
    [[nodiscard]] bool hasWorkUpTo(int cost) const;

    const Program& program_;
    const Baseline& baseline_;
    const std::vector<ProgramEdit>& edits_;
    Jobs& jobs_;
    std::deque<Batch> batches_;
    std::map<std::size_t, std::pair<Batch*, std::size_t>> switched_;  ///< By candidate, with its place in the batch.
    std::set<std::pair<int, std::size_t>> waiting_;                   ///< By cost.
    std::set<std::size_t> running_;
    std::set<std::pair<int, std::size_t>> passing_;
    std::multimap<std::uint64_t, std::size_t> improving_;
    std::map<std::size_t, std::string> blinding_;
    std::size_t tried_ = 0;
};

/// With the source really edited.
EditPlan planOf(const ProgramEdit& edit, const Program& program, const Baseline& baseline);

}  // namespace clcheck::fix
