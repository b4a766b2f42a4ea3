#include "tools/explore/fuzzer.hpp"

#include <algorithm>
#include <cmath>

#include "tools/explore/contents_mutation.hpp"
#include "tools/explore/param_mutation.hpp"
#include "tools/explore/trial_plan.hpp"

namespace clcheck {
namespace {

/// From this size or this many steps on, counting them costs more than it can guide.
constexpr double longestWatchedBulk = 1 << 19;
constexpr double longestWatchedRun = 2e7;

constexpr std::size_t leastPatience = 3000;
constexpr std::size_t fruitlessRounds = 250;
constexpr std::size_t mutationsInRound = 8;
constexpr std::size_t mostCostlyAtRandom = 2;
constexpr std::size_t mostGuided = 4096;
constexpr std::size_t mostGuidedForEntry = 256;
constexpr std::size_t operandsOfSite = 8;

}  // namespace

Fuzzer::Fuzzer(const SearchSpace& space, const TrialWorker& worker, std::uint64_t seed)
    : space_(space), worker_(worker), dice_(streamKey(seed, "fuzzer")), ration_(space) {
    for (Overrides& input : openingTrials(space, seed)) {
        planned_.push_back({{std::move(input)}});
    }
    if (bulkOf(space.instantiate(planned_.front().trial.input).value_or(space.original())) >= longestWatchedBulk) {
        form_ = SearchForm::AsInJob;
    }
}

InputBuffers Fuzzer::buffersOf(const Overrides& input) const {
    const auto variant = space_.instantiate(input);
    // A build that is yet to come takes the same arguments.
    const auto* own = variant ? worker_.signaturesOf(*variant) : nullptr;
    return {space_, input, own != nullptr ? own : worker_.signaturesOf(space_.original())};
}

bool Fuzzer::isSaturated() const {
    return inputs_ - lastNews_ >= std::max(leastPatience, lastNews_) && planned_.empty() && guided_.empty();
}

std::optional<Proposal> Fuzzer::next(bool mayGiveUp) {
    if (mayGiveUp && isSaturated()) {
        return takeCostly(true);
    }
    // The first inputs are cheap ones. Then the sources take turns, so that a long queue starves no other.
    auto proposal = inputs_ >= 2 * mutationsInRound ? takeCostly(false) : std::nullopt;
    for (std::size_t round = 0; !proposal && round < fruitlessRounds; ++round) {
        const bool mayBeRandom = round > 0 || (inputs_ % 4 == 3 && inputs_ >= 2 * mutationsInRound);
        if (mayBeRandom && random_.empty()) {
            mutateSomeEntry();
        }
        auto* first = mayBeRandom ? &random_ : inputs_ % 3 == 0 ? &planned_ : &guided_;
        for (auto* queue : {first, &guided_, &planned_}) {
            proposal = proposal ? std::move(proposal) : take(*queue);
        }
    }
    return proposal ? proposal : takeCostly(true);
}

std::optional<Proposal> Fuzzer::take(std::deque<Proposal>& queue) {
    while (!queue.empty()) {
        Proposal proposal = std::move(queue.front());
        queue.pop_front();
        const std::uint64_t print = fingerprintOf(proposal.trial.input);
        auto variant = seen_.contains(print) ? std::nullopt : space_.instantiate(proposal.trial.input);
        if (!variant) {
            continue;
        }
        proposal.variant = std::move(*variant);
        proposal.price = ration_.priceOf(proposal.variant);
        if (inputs_ == 0 || ration_.isCheap(proposal.price)) {
            seen_.insert(print);
            return ready(std::move(proposal));
        }
        if (!ration_.admits(proposal.variant, proposal.price)) {
            hasLeftSomeOut_ = true;
        } else if (&queue != &random_ || costly_.size() < mostCostlyAtRandom) {
            seen_.insert(print);
            costly_.push_back(std::move(proposal));
        }
    }
    return std::nullopt;
}

std::optional<Proposal> Fuzzer::takeCostly(bool isForced) {
    // Prices change as the search learns, but pricing all that wait is too slow for every input.
    if (isForced || inputs_ % mutationsInRound == 0) {
        for (Proposal& waiting : costly_) {
            waiting.price = ration_.priceOf(waiting.variant);
        }
        hasLeftSomeOut_ |= std::erase_if(costly_, [&](const Proposal& waiting) {
                               return !ration_.admits(waiting.variant, waiting.price);
                           }) != 0;
    }
    // Among like prices the plan's order stays.
    const auto cheapest =
        std::ranges::min_element(costly_, {}, [](const Proposal& one) { return std::ilogb(one.price); });
    if (cheapest == costly_.end() || !(isForced || ration_.affords(cheapest->price))) {
        return std::nullopt;
    }
    Proposal proposal = std::move(*cheapest);
    costly_.erase(cheapest);
    return ready(std::move(proposal));
}

Proposal Fuzzer::ready(Proposal proposal) const {
    proposal.trial.form = form_;
    const bool isPriced = inputs_ > 0 && form_ == SearchForm::Watched;
    proposal.trial.limitSeconds = isPriced ? Ration::secondsFor(proposal.price) : 0;
    proposal.isCostly = inputs_ > 0 && !ration_.isCheap(proposal.price);
    return proposal;
}

void Fuzzer::learn(const Proposal& proposal, TrialOutcome outcome) {
    const double steps = ration_.charge(proposal.variant, outcome);
    if (inputs_++ == 0 && steps > longestWatchedRun) {
        form_ = SearchForm::AsInJob;
    }
    // What a faulty input reaches stays new for one that passes.
    const bool hasPassed = outcome.refusal.empty() && outcome.faults.empty();
    const News news = hasPassed ? feedback_.add(outcome) : News::None;
    lastNews_ = news == News::Code ? inputs_ : lastNews_;
    const bool isStart = proposal.source == Source::Plan && proposal.trial.input.params == space_.given().params;
    if (hasPassed &&
        (news == News::Code || corpus_.empty() || (ration_.isCheap(steps) && (news == News::Counts || isStart)))) {
        corpus_.push_back({proposal.trial, std::move(outcome.comparisons)});
        followOperands(corpus_.back());
        if (news == News::Code && !proposal.trial.input.patches.empty()) {
            tryAtEnds(corpus_.back());
        }
    }
}

/// The code that a mark leads to often reads on, and its guard is only tested where the data ends.
void Fuzzer::tryAtEnds(const Entry& entry) {
    const Overrides& input = entry.trial.input;
    const InputBuffers buffers = buffersOf(input);
    for (const InputBuffer& buffer : buffers.all()) {
        const Reach reach = isFree(entry, buffer) ? Reach::Free : Reach::Shown;
        for (ContentsPatch& patch : repeatedAtEnd(buffer, patchOf(input, buffer), reach)) {
            guided_.push_back({entry.trial, Source::Contents});
            guided_.back().trial.input = withPatch(input, buffer, std::move(patch));
        }
    }
}

bool Fuzzer::slowDown(const Proposal& proposal) {
    if (proposal.isCostly) {
        ration_.lowerCeiling(proposal.price);
        hasLeftSomeOut_ = true;
        return true;
    }
    return std::exchange(form_, SearchForm::AsInJob) != SearchForm::AsInJob;
}

void Fuzzer::freeze(const std::string& buffer) {
    frozen_.insert(buffer);
    const auto changesIt = [&](const auto& one) { return one.trial.input.patches.contains(buffer); };
    std::erase_if(guided_, changesIt);
    std::erase_if(random_, changesIt);
    std::erase_if(costly_, changesIt);
    std::erase_if(corpus_, changesIt);
}

Trial Fuzzer::withInput(Trial trial, Overrides input) const {
    trial.input = std::move(input);
    if (!trial.input.patches.empty()) {
        buffersOf(trial.input).dropIllegalPatches(trial.input);
    }
    return trial;
}

bool Fuzzer::isFree(const Entry& entry, const InputBuffer& buffer) const {
    return !buffer.isStated() && !narrowed_.contains(buffer.name()) &&
           buffer.isEncoded(patchOf(entry.trial.input, buffer), entry.comparisons);
}

void Fuzzer::mutateSomeEntry() {
    const Entry start{{space_.start()}};
    // The newest have come furthest.
    const std::size_t choice = dice_.oneIn(2) ? std::min<std::size_t>(corpus_.size(), 4) : corpus_.size();
    const Entry& entry = corpus_.empty() ? start : corpus_[corpus_.size() - 1 - dice_.below(choice)];
    const InputBuffers buffers = buffersOf(entry.trial.input);
    std::vector<Source> sources;
    sources.insert(sources.end(), space_.params().empty() ? 0 : 4, Source::Params);
    sources.insert(sources.end(), space_.variesData() ? 1 : 0, Source::Seed);
    sources.insert(sources.end(), space_.variesGroups() ? 1 : 0, Source::Group);
    sources.insert(sources.end(), buffers.all().empty() ? 0 : 5, Source::Contents);
    sources.insert(sources.end(), entry.comparisons.empty() ? 0 : 2, Source::Operands);
    for (std::size_t count = 0; count < mutationsInRound && !sources.empty(); ++count) {
        if (auto proposal = mutate(entry, buffers, dice_.among(sources))) {
            proposal->trial.watch = dice_.oneIn(4) ? dice_.bits() : proposal->trial.watch;
            random_.push_back(std::move(*proposal));
        }
    }
}

std::optional<Proposal> Fuzzer::mutate(const Entry& entry, const InputBuffers& buffers, Source source) {
    Trial trial = entry.trial;
    Overrides& input = trial.input;
    if (source == Source::Params) {
        trial = withInput(trial, withOtherParams(space_, input, dice_));
    } else if (source == Source::Seed) {
        input.seed = 2 + dice_.below(9998);
        input.edges = dice_.oneIn(2);
        input.refill = space_.start().refill;
        trial = withInput(trial, input);
    } else if (source == Source::Group) {
        input = withRandomGroup(space_, input, dice_);
    } else if (source == Source::Contents) {
        const InputBuffer& buffer = dice_.among(buffers.all());
        if (frozen_.contains(buffer.name())) {
            return std::nullopt;
        }
        ContentsPatch patch = patchOf(input, buffer);
        mutateContents(buffer, patch, isFree(entry, buffer) ? Reach::Free : Reach::Shown, entry.comparisons, dice_);
        input = withPatch(input, buffer, std::move(patch));
    } else {
        const Comparison& comparison = dice_.among(entry.comparisons);
        // A loop that looks for a text ends at the first letter that differs.
        const auto substitutions = substitutionsFor(
            comparison, dice_.oneIn(2) ? comparison.operands.back() : dice_.among(comparison.operands));
        const auto trials =
            substitutions.empty() ? std::vector<Trial>{} : substituted(entry, buffers, dice_.among(substitutions));
        if (trials.empty()) {
            return std::nullopt;
        }
        trial = dice_.among(trials);
    }
    return Proposal{std::move(trial), source};
}

std::vector<Trial> Fuzzer::substituted(const Entry& entry, const InputBuffers& buffers,
                                       const Substitution& substitution) {
    const Overrides& input = entry.trial.input;
    std::vector<Trial> trials;
    for (const SearchedParam& searched : space_.params()) {
        if (!searched.isGroupSize && searched.valueIn(input) == substitution.seen &&
            canHold(Scalar::Long, substitution.wanted)) {
            Overrides changed = withParamNear(space_, input, searched, static_cast<std::int64_t>(substitution.wanted));
            changed.local = space_.given().local;
            // So that no huge buffer is ever made.
            const auto variant = space_.instantiate(changed);
            if (variant && ration_.admits(*variant, ration_.priceOf(*variant))) {
                trials.push_back(withInput(entry.trial, std::move(changed)));
            }
        }
    }
    for (const InputBuffer& buffer : buffers.all()) {
        if (frozen_.contains(buffer.name())) {
            continue;
        }
        // A kernel that tests for a number expects it, whatever the case's data shows.
        const Reach reach = isFree(entry, buffer) || looksLikeMagic(substitution.wanted) ? Reach::Free : Reach::Ordered;
        const bool isNarrowed = narrowed_.contains(buffer.name()) && !substitution.isOfConstant;
        for (ContentsPatch& patch :
             substitute(substitution, buffer, patchOf(input, buffer), isNarrowed ? Reach::Shown : reach, dice_)) {
            trials.emplace_back(entry.trial).input = withPatch(input, buffer, std::move(patch));
        }
    }
    return trials;
}

/// Tries, before anything older, what the entry's comparisons ask for and no earlier entry's has.
void Fuzzer::followOperands(const Entry& entry) {
    std::vector<Substitution> substitutions;
    for (const bool isEquality : {true, false}) {
        for (const Comparison& comparison : entry.comparisons) {
            if (comparison.isEquality != isEquality || (!isEquality && feedback_.hasGoneAllWays(comparison))) {
                continue;
            }
            const std::size_t most = substitutions.size() + operandsOfSite * (comparison.isAgainstConstant ? 8 : 1);
            std::uint64_t equalsBefore = 0;
            for (const auto& operands : comparison.operands) {
                equalsBefore += operands.first == operands.second ? 1 : 0;
                for (const Substitution& substitution : substitutionsFor(comparison, operands)) {
                    const std::uint64_t key =
                        randomBits(comparison.site + (equalsBefore << 32U), std::hash<Number>()(substitution.wanted));
                    if (substitutions.size() < most && followedOperands_.insert(key).second) {
                        substitutions.push_back(substitution);
                    }
                }
            }
        }
    }
    if (substitutions.empty()) {
        return;
    }
    const InputBuffers buffers = buffersOf(entry.trial.input);
    std::vector<Proposal> proposals;
    for (std::size_t index = 0; index < substitutions.size() && proposals.size() < mostGuidedForEntry; ++index) {
        for (Trial& trial : substituted(entry, buffers, substitutions[index])) {
            proposals.push_back({std::move(trial), Source::Operands});
        }
    }
    guided_.insert(guided_.begin(), std::make_move_iterator(proposals.begin()),
                   std::make_move_iterator(proposals.end()));
    guided_.resize(std::min(guided_.size(), mostGuided));
}

}  // namespace clcheck
