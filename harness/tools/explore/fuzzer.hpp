#pragma once

#include <deque>
#include <unordered_set>

#include "tools/explore/feedback.hpp"
#include "tools/explore/ration.hpp"
#include "tools/explore/substitution.hpp"
#include "tools/explore/trial_worker.hpp"

namespace clcheck {

/// Where an input comes from.
enum class Source { Plan, Params, Seed, Group, Contents, Operands };

struct Proposal {
    Trial trial;
    Source source = Source::Plan;
    Variant variant;  ///< Only of those that are handed out, as are the next.
    double price = 0;
    bool isCostly = false;
};

/// Chooses the inputs of a search: a plan of telling sizes, the operands of comparisons, and random changes to the
/// inputs that have made the kernels do something new. Each is legal and comes once.
class Fuzzer {
public:
    Fuzzer(const SearchSpace& space, const TrialWorker& worker, std::uint64_t seed);

    /// Empty when it finds no more, or with `mayGiveUp` when nothing new has turned up for long.
    std::optional<Proposal> next(bool mayGiveUp);
    /// Of each proposal, before the next.
    void learn(const Proposal& proposal, TrialOutcome outcome);

    /// Keeps this buffer's numbers to the range that its data shows.
    void narrow(const std::string& buffer) { narrowed_.insert(buffer); }
    /// Changes no more numbers in it.
    void freeze(const std::string& buffer);
    /// Gives up inputs of this size, or if they are the usual ones, counting. False when neither is left to do.
    bool slowDown(const Proposal& proposal);

    [[nodiscard]] bool isSaturated() const;
    /// Whether a legal input was too large to run.
    [[nodiscard]] bool hasLeftSomeOut() const { return hasLeftSomeOut_; }
    [[nodiscard]] SearchForm form() const { return form_; }
    [[nodiscard]] InputBuffers buffersOf(const Overrides& input) const;

private:
    struct Entry {
        Trial trial;
        std::vector<Comparison> comparisons;
    };

    std::optional<Proposal> take(std::deque<Proposal>& queue);
    std::optional<Proposal> takeCostly(bool isForced);
    [[nodiscard]] Proposal ready(Proposal proposal) const;
    void mutateSomeEntry();
    std::optional<Proposal> mutate(const Entry& entry, const InputBuffers& buffers, Source source);
    void followOperands(const Entry& entry);
    void tryAtEnds(const Entry& entry);
    std::vector<Trial> substituted(const Entry& entry, const InputBuffers& buffers, const Substitution& substitution);
    [[nodiscard]] bool isFree(const Entry& entry, const InputBuffer& buffer) const;
    [[nodiscard]] Trial withInput(Trial trial, Overrides input) const;

    const SearchSpace& space_;
    const TrialWorker& worker_;
    Dice dice_;
    Feedback feedback_;
    Ration ration_;
    SearchForm form_ = SearchForm::Watched;
    std::deque<Entry> corpus_;
    std::deque<Proposal> planned_;
    std::deque<Proposal> guided_;
    std::deque<Proposal> random_;
    std::vector<Proposal> costly_;  ///< They wait for their turn.
    std::unordered_set<std::uint64_t> seen_;
    std::unordered_set<std::uint64_t> followedOperands_;
    std::set<std::string> narrowed_;
    std::set<std::string> frozen_;
    std::size_t inputs_ = 0;
    std::size_t lastNews_ = 0;
    bool hasLeftSomeOut_ = false;
};

}  // namespace clcheck
