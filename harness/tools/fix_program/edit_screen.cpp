#include "tools/fix_program/edit_screen.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <limits>

#include "core/support/text.hpp"
#include "tools/fix_program/blindness.hpp"

namespace clcheck::fix {
namespace {

// The first is small, so that the likeliest edits need not wait long for the compiler.
constexpr std::size_t firstBatchSize = 200;
constexpr std::size_t laterBatchSize = 700;
/// What an edit's place in the order suffers if it takes a compilation, which lasts as long as many runs.
constexpr int costOfBuild = 5;
constexpr int costOfStrandedCode = 10;
constexpr int costOfGuardedFault = 6;
constexpr int marginOfAlternatives = 4;
/// After these, only edits that are likelier than the one that has passed are tried.
constexpr std::size_t trialsOfAlternatives = 40;
/// The rest is for validation.
constexpr double shareOfScreening = 0.85;

struct BuiltBatch {
    std::set<std::size_t> dropped;
    EditPlan plan;
    Outcome unchanged;
};

bool hasFault(const Outcome& outcome) {
    return outcome.table.empty() || outcome.table[table::outsideWord] != 0 ||
           outcome.table[table::zeroDivisorWord] != 0 || outcome.table[table::stepLimitWord] == 0;
}

std::ptrdiff_t armsTaken(const Outcome& outcome) {
    return outcome.table.empty() ? 0 : std::ranges::count(std::span(outcome.table).subspan(table::firstArmWord), 1U);
}

BuiltBatch buildBatch(const Program& program, const Baseline& baseline, const SwitchedSource& source) {
    std::vector<InstrumentRequest> requests;
    std::ranges::transform(baseline.sources.builds, std::back_inserter(requests),
                           [](const auto& build) { return build.second.request; });
    GuardedBatch guarded = guardBatch(source, requests, baseline.sources.files);
    BuiltBatch built{std::move(guarded.dropped), {.table = source.table({})}};
    for (auto response = guarded.programs.begin(); const auto& [key, build] : baseline.sources.builds) {
        built.plan.substitutes[key] = {std::move(response->guardedText), std::move(response->options)};
        ++response;
    }
    // A loop that has run this long takes a few milliseconds.
    constexpr std::uint32_t usualStepLimit = 1U << 20U;
    built.plan.table[table::stepLimitWord] = usualStepLimit;
    const double seconds = baseline.compileSeconds + program.budgetSeconds;
    built.unchanged = runPlain(program, built.plan, seconds, Purpose::Screening);
    if (!built.unchanged.table.empty() && built.unchanged.table[table::stepLimitWord] == 0 &&
        !baseline.outcome.timedOut) {
        built.plan.table[table::stepLimitWord] = std::numeric_limits<std::uint32_t>::max();
        built.unchanged = runPlain(program, built.plan, seconds, Purpose::Screening);
    }
    return built;
}

}  // namespace

EditPlan planOf(const ProgramEdit& edit, const Program& program, const Baseline& baseline) {
    const auto folder = program.scratchFolder / fmt::format("headers-{}", getpid());
    return edit.source ? baseline.sources.planFor(*edit.source, folder) : edit.plan;
}

EditScreen::EditScreen(const Program& program, const Baseline& baseline, const std::vector<Candidate>& candidates,
                       const std::vector<ProgramEdit>& edits, Jobs& jobs)
    : program_(program), baseline_(baseline), edits_(edits), jobs_(jobs) {
    for (std::size_t index = 0; index < edits.size(); ++index) {
        const ProgramEdit& edit = edits[index];
        // Remedies are few and likely, so they do not wait for a batch. And where the program passes anyway, a build
        // without the checks cannot tell edits apart.
        const bool isSwitched =
            edit.source && !edit.isRemedy() && !candidates[edit.candidate].choices.empty() && !baseline.outcome.passes;
        const bool compiles = !isSwitched && (edit.source || !edit.plan.substitutes.empty());
        waiting_.emplace(edit.cost + (compiles && !edit.isRemedy() ? costOfBuild : 0), index);
        if (!isSwitched || switched_.contains(edit.candidate)) {
            continue;
        }
        if (batches_.empty() ||
            batches_.back().candidates.size() == (batches_.size() == 1 ? firstBatchSize : laterBatchSize)) {
            batches_.emplace_back();
        }
        switched_[edit.candidate] = {&batches_.back(), batches_.back().candidates.size()};
        batches_.back().candidates.push_back(candidates[edit.candidate]);
    }
}

EditScreen::Batch* EditScreen::batchOf(std::size_t index) {
    const auto place = edits_[index].source ? switched_.find(edits_[index].candidate) : switched_.end();
    return place == switched_.end() || place->second.first->state == Batch::State::Unusable ? nullptr
                                                                                            : place->second.first;
}

void EditScreen::giveUp(Batch& batch, const std::string& reason) {
    program_.onStep(fmt::format("{} edits need a build each: {}", batch.candidates.size(), reason));
    std::set<std::pair<int, std::size_t>> reordered;
    for (const auto& [cost, index] : waiting_) {
        reordered.emplace(cost + (batchOf(index) == &batch ? 4 * costOfBuild : 0), index);
    }
    waiting_ = std::move(reordered);
    batch.state = Batch::State::Unusable;
}

void EditScreen::build(Batch& batch) {
    batch.state = Batch::State::Building;
    batch.source.emplace(batch.candidates);
    const auto onBuilt = [this, &batch](BuiltBatch built) {
        if (built.unchanged.table.empty() || (built.unchanged.passes && !hasFault(built.unchanged))) {
            giveUp(batch, "in one build with all of them switched off, the program " +
                              verdictInWords(program_, built.unchanged));
            return;
        }
        program_.onStep(fmt::format("built {} edits of kernels", batch.candidates.size() - built.dropped.size()));
        batch.state = Batch::State::Ready;
        batch.dropped = std::move(built.dropped);
        batch.plan = std::move(built.plan);
        batch.unchanged = std::move(built.unchanged);
    };
    jobs_.start([&] { return buildBatch(program_, baseline_, *batch.source); }, onBuilt,
                [this, &batch](const std::string& reason) { giveUp(batch, reason); });
}

void EditScreen::startTrial(std::size_t index, const Batch* batch) {
    const ProgramEdit& edit = edits_[index];
    const auto trial = [&] {
        EditPlan plan = batch == nullptr ? planOf(edit, program_, baseline_) : batch->plan;
        if (batch != nullptr) {
            plan.table = batch->source->table({{switched_.at(edit.candidate).second, edit.number}});
            plan.table[table::stepLimitWord] = batch->plan.table[table::stepLimitWord];
        }
        const bool compiles = batch == nullptr && !plan.substitutes.empty();
        // The guards and switches make a kernel several times slower.
        const double seconds = (batch == nullptr ? 1 : 3) * baseline_.runSeconds;
        Outcome outcome = runPlain(program_, plan, compiles ? baseline_.compileSeconds : seconds, Purpose::Screening);
        const bool hasChanged = outcome.passes && !baseline_.outcome.passes;
        return std::pair(outcome, hasChanged ? whyCheckIsBlind(program_, baseline_, plan, Purpose::Screening) : "");
    };
    running_.insert(index);
    jobs_.start(trial, [this, index, batch](const auto& result) { take(index, result.first, result.second, batch); });
}

void EditScreen::take(std::size_t index, const Outcome& outcome, const std::string& blindness, const Batch* batch) {
    running_.erase(index);
    ++tried_;
    const bool isGuarded = batch != nullptr && hasFault(outcome);
    // A guard that steps in makes a fault harmless, which the real kernel would have.
    if (isGuarded && (!hasFault(batch->unchanged) || batch->unchanged.passes)) {
        return;
    }
    if (!blindness.empty()) {
        blinding_[index] = blindness;
        program_.onStep(fmt::format("no fix, since {}: {}", blindness, edits_[index].message));
    } else if (outcome.passes) {
        const bool strandsCode = batch != nullptr && armsTaken(outcome) < armsTaken(batch->unchanged);
        passing_.emplace(
            edits_[index].cost + (strandsCode ? costOfStrandedCode : 0) + (isGuarded ? costOfGuardedFault : 0), index);
        program_.onStep("passes once: " + edits_[index].message);
    } else if (outcome.status == baseline_.outcome.status && outcome.expectations.wrongElements != 0 &&
               outcome.expectations.comparedElements == baseline_.outcome.expectations.comparedElements &&
               outcome.expectations.wrongElements < baseline_.outcome.expectations.wrongElements) {
        improving_.emplace(outcome.expectations.wrongElements, index);
    }
}

bool EditScreen::startNext(int highestCost) {
    const auto isBuilding = [](const Batch& batch) { return batch.state == Batch::State::Building; };
    for (auto next = waiting_.begin(); next != waiting_.end() && next->first <= highestCost; ++next) {
        const std::size_t index = next->second;
        Batch* batch = batchOf(index);
        if (batch == nullptr || batch->state == Batch::State::Ready) {
            waiting_.erase(next);
            if (batch != nullptr && batch->dropped.contains(switched_.at(edits_[index].candidate).second)) {
                ++tried_;
            } else {
                startTrial(index, batch);
            }
            return true;
        }
        if (std::ranges::none_of(batches_, isBuilding)) {
            build(*batch);
            return true;
        }
    }
    return false;
}

bool EditScreen::hasWorkUpTo(int cost) const {
    return (!waiting_.empty() && waiting_.begin()->first <= cost) ||
           std::ranges::any_of(running_, [&](std::size_t index) { return edits_[index].cost <= cost; });
}

std::vector<std::size_t> EditScreen::nextPassing() {
    double lastSecond = shareOfScreening * program_.budgetSeconds;
    std::size_t triedAtPass = 0;
    for (bool hasPass = false;;) {
        if (!passing_.empty() && !std::exchange(hasPass, true)) {
            triedAtPass = tried_;
            constexpr double shareOfAlternatives = 0.15;
            const double share = baseline_.outcome.passes ? 0 : shareOfAlternatives;
            lastSecond = std::min(lastSecond, secondsSince(program_.start) + share * program_.budgetSeconds);
        }
        const int margin = tried_ < triedAtPass + trialsOfAlternatives ? marginOfAlternatives : -1;
        const int highestCost = hasPass ? passing_.begin()->first + margin : std::numeric_limits<int>::max();
        if (secondsSince(program_.start) >= lastSecond || !hasWorkUpTo(highestCost)) {
            break;
        }
        if (jobs_.size() >= program_.workers || !startNext(highestCost)) {
            program_.onProgress(fmt::format("trying edits ({} of {})", grouped(tried_), grouped(edits_.size())));
            jobs_.awaitOne();
        }
    }
    // With one job at a time, no run may meet another.
    if (program_.workers == 1 && !passing_.empty()) {
        jobs_.awaitAll();
    }
    std::vector<std::size_t> indices;
    std::ranges::transform(std::exchange(passing_, {}), std::back_inserter(indices),
                           [](auto& one) { return one.second; });
    return indices;
}

}  // namespace clcheck::fix
