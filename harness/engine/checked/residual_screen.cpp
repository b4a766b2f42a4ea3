#include "engine/checked/residual_screen.hpp"

#include "driver/commands/memory_views.hpp"
#include "engine/checked/stand_ins.hpp"

namespace clcheck {
namespace {

// Each costs a build, so a kernel whose residue keeps growing gets all of its checks.
constexpr unsigned mostWidenings = 6;
// With fewer, a run of one group saves less than its launch costs.
constexpr std::size_t fewestSampledGroups = 64;

bool hasMap(const Argument& argument) {
    return writtenMapOf(argument)() != nullptr;
}

}  // namespace

struct ResidualScreen::Attempt {
    const cl::CommandQueue& queue;
    const std::vector<Argument>& arguments;
    const Range& range;
    const Settlement& settlement;
    const LaunchOptions& options;

    /// Whether the device has anything to do besides the residue.
    [[nodiscard]] bool followsMemory() const {
        return !options.footprintArguments.empty() || std::ranges::any_of(arguments, hasMap);
    }
};

/// A kernel that has raised an alarm is likely to do so again, and then screening is wasted.
bool ResidualScreen::isDue() {
    const std::lock_guard lock(mutex_);
    return ++launchesSinceAlarm_ >> std::min(2 * alarms_, 62U) != 0;
}

bool ResidualScreen::hasNewLines(const Settlement& settlement) const {
    return !kernel_.lines.unreached(settlement.proof.possibleMarks).empty();
}

Residue ResidualScreen::widened(const Residue& residue, bool isSample) {
    const std::lock_guard lock(mutex_);
    if (residue.isEverything) {
        return {.isEverything = true};
    }
    Residue& widest = widest_.at(isSample ? 1 : 0);
    const Residue before = widest;
    widest.add(residue);
    widenings_ += widest == before ? 0 : 1;
    return widenings_ > mostWidenings ? Residue{.isEverything = true} : widest;
}

std::optional<Form> ResidualScreen::chooseForm(LaunchShape& shape, const Settlement& settlement, bool isSample) {
    Residue& residue = shape.narrow.residue;
    if (!residue.isEverything && !kernel_.tuning.isWorthScreening(shape.range)) {
        // For a short launch, limits would only cause more builds.
        shape.narrow.idLimit = shape.general.idLimit;
        std::ranges::for_each(shape.narrow.arguments, [](ArgumentFacts& facts) { facts.valueLimit = noLimit; });
    }
    const double share = settlement.shareOf(residue);
    const Passes passes = kernel_.tuning.choose(kernel_.programs, shape, {true, kernel_.guessesOwnership, share});
    // With shadows its build takes about as long as that of the full check, which needs no second one for a fault.
    if (passes.screen || (share == 1 && !isSample)) {
        return passes.screen;
    }
    residue.needsCells = true;
    return Form::QuickScreen;
}

std::optional<LaunchOutcome> ResidualScreen::run(const Attempt& attempt, const Range& range, const Residue& residue,
                                                 bool isSample) {
    const auto& [queue, arguments, wholeRange, settlement, given] = attempt;
    const LaunchInputs inputs = settlement.inputsOfRun(arguments, given.footprintArguments,
                                                       kernel_.lines.unreached(settlement.proof.possibleMarks));
    LaunchShape shape(kernel_.signature, arguments, range);
    for (const std::size_t argument : given.footprintArguments) {
        shape.narrow.arguments.at(argument).wantsFootprint = true;
    }
    shape.narrow.residue = widened(residue, isSample);
    // The checks and marks that earlier launches needed run too, and must not be misled.
    const bool hasMore = shape.narrow.residue.sites != residue.sites || shape.narrow.residue.racing != residue.racing ||
                         shape.narrow.residue.mapped != residue.mapped ||
                         shape.narrow.residue.isEverything != residue.isEverything;
    const StandIns standIns(
        queue, *kernel_.pool, kernel_.signature, arguments,
        settlement.storesNeeded(kernel_.signature, arguments, hasMore ? LaunchInputs::parameters() : inputs));
    for (const std::size_t argument : standIns.exposed()) {
        shape.narrow.arguments[argument].dropsStores = true;
    }
    const std::optional<Form> form = given.passes ? given.passes->screen : chooseForm(shape, settlement, isSample);
    const FittedProgram fitted = form ? kernel_.programs.inForm(*form, shape) : FittedProgram{};
    if (!fitted.program) {
        return std::nullopt;
    }
    LaunchShape replaced(kernel_.signature, standIns.arguments(), range);
    replaced.narrow = shape.narrow;
    LaunchOptions options = given;
    standIns.fill(options.waitFor);
    CheckedLaunch launch(queue, kernel_.pool, options, kernel_.programs.buildSeconds);
    launch.saveInputs(fitted.program->source(), replaced);
    launch.run(fitted.program, replaced);
    if (launch.foundFaults()) {
        launch.restoreInputs();
        const std::lock_guard lock(mutex_);
        ++alarms_;
        launchesSinceAlarm_ = 0;
        return std::nullopt;
    }
    return kernel_.examine(launch, fitted, replaced, *form);
}

std::optional<LaunchOutcome> ResidualScreen::screen(const Attempt& attempt) {
    const auto& [queue, arguments, range, settlement, options] = attempt;
    Residue residue = settlement.proof.residue;
    residue.hasLines = hasNewLines(settlement);
    const std::size_t groups =
        range.local ? range.workItems() / ((*range.local)[0] * (*range.local)[1] * (*range.local)[2]) : 0;
    const bool isHeavy = options.passes || kernel_.tuning.isWorthScreening(range);
    if (groups < fewestSampledGroups || !isHeavy || !settlement.firstGroupStandsForAll(kernel_.signature)) {
        return run(attempt, kernel_.programs.withSteadyGroups(range, kernel_.signature), residue, false);
    }
    Range firstGroup = range;
    firstGroup.global = *range.local;
    std::vector<Argument> unmapped = arguments;
    std::ranges::for_each(unmapped, [](Argument& argument) { setWrittenMap(argument, {}); });
    auto sample = run({queue, unmapped, range, settlement, {.waitFor = options.waitFor, .passes = options.passes}},
                      firstGroup, residue, true);
    if (!sample) {
        return std::nullopt;
    }
    // In another group the values that several write to one place may differ.
    residue = sample->sharedWrites ? residue : settlement.residueBesidesLocalMemory();
    residue.hasLines = hasNewLines(settlement);
    if (residue.isEmpty() && !attempt.followsMemory()) {
        return sample;
    }
    auto outcome = run(attempt, range, residue, false);
    if (outcome) {
        outcome->deviceSeconds += sample->deviceSeconds;
    }
    return outcome;
}

std::optional<LaunchOutcome> ResidualScreen::check(const cl::CommandQueue& queue,
                                                   const std::vector<Argument>& arguments, const Range& range,
                                                   const Settlement& settlement, LaunchOptions options) {
    std::vector<TouchedMemory> proven;
    std::erase_if(options.footprintArguments, [&](std::size_t argument) {
        const auto& footprint = settlement.proof.arguments[argument].footprint;
        if (footprint) {
            proven.insert(proven.end(), footprint->begin(), footprint->end());
        }
        return footprint.has_value();
    });
    const Attempt attempt{queue, arguments, range, settlement, options};
    if (settlement.proof.residue.isEmpty() && !attempt.followsMemory() && !hasNewLines(settlement)) {
        return LaunchOutcome{.footprints = std::move(proven), .ranOnDevice = false};
    }
    if (!options.mayBlock || updatesImageMemory(kernel_.signature, arguments) || !(options.passes || isDue())) {
        return std::nullopt;
    }
    auto outcome = screen(attempt);
    if (outcome) {
        std::ranges::move(proven, std::back_inserter(outcome->footprints));
        const std::lock_guard lock(mutex_);
        alarms_ = 0;
    }
    return outcome;
}

}  // namespace clcheck
