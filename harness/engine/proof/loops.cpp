// A loop's first round is followed as it is. It suggests how each register changes, and one more round, whose number is
// a symbol, either bears that out for all rounds or leads to a weaker guess.

#include "engine/proof/evaluator.hpp"

namespace clcheck::proof {
namespace {

using slice::Op;

constexpr Wide endless = Wide{1} << 40;
// A value that is halved or doubled has no more steps than bits.
constexpr unsigned mostGeometricRounds = 64;

/// The instructions up to the last one that can end the loop.
std::span<const slice::Instruction> testOf(const slice::Instruction& loop, bool isCounted) {
    const auto last = std::find_if(loop.body.rbegin(), loop.body.rend(),
                                   [](const slice::Instruction& instruction) { return instruction.op == Op::LeaveIf; });
    return {loop.body.begin(), isCounted && last != loop.body.rend() ? last.base() : loop.body.end()};
}

}  // namespace

struct Evaluator::Guess {
    enum class Kind {
        Same,
        Steps,   ///< It grows by `range.low` in each round.
        Drifts,  ///< It grows by something within `range`.
        Stays,   ///< It stays within `range` or `real`.
    };

    slice::ChangedRegister changed;
    Kind kind = Kind::Same;
    Interval range;
    RealRange real;
    unsigned failures = 0;

    /// Whether it holds for a round that has led from `before` to `after`. If not, it becomes one that does.
    bool fit(const Value& before, const Value& after, const Domain& domain, const Interval& atStart) {
        if (&before == &after) {
            return kind != Kind::Steps && (kind != Kind::Drifts || range.contains(0))
                       ? true
                       : fitIntegers(before, after, domain, atStart);
        }
        return isFloating(changed.type) ? fitReals(before.real, after.real)
                                        : fitIntegers(before, after, domain, atStart);
    }

private:
    bool fitReals(const RealRange& before, const RealRange& after) {
        if (kind == Kind::Stays && after.within(real)) {
            return true;
        }
        const RealRange old = kind == Kind::Stays ? real : before;
        // Mostly the sign is all that lasts.
        real = {after.low >= old.low ? old.low : (after.low >= 0 ? 0 : -HUGE_VAL),
                after.high <= old.high ? old.high : (after.high <= 0 ? 0 : HUGE_VAL), old.mayBeNan || after.mayBeNan};
        real.mayBeNan = !real.isFinite();
        kind = Kind::Stays;
        return false;
    }

    bool fitIntegers(const Value& before, const Value& after, const Domain& domain, const Interval& atStart) {
        const Interval whole = changed.type == Scalar::Long ? anything : intervalOf(changed.type);
        const Interval step = domain.boundOf(after.integer - before.integer);
        const Interval value = domain.boundOf(after.integer).sharedWith(whole);
        if (kind == Kind::Stays ? value.within(range) : step.within(range)) {
            return true;
        }
        const unsigned earlier = failures++;
        if (earlier == 0 && kind == Kind::Same && step.isPoint() && Affine::of(0).canBeScaledBy(step.low)) {
            kind = Kind::Steps;
            range = step;
        } else if (changed.isTally && kind != Kind::Stays && earlier < 3 && step.within({-endless, endless})) {
            range = earlier == 0 ? step : range.hull(step);
            kind = Kind::Drifts;
        } else if (kind != Kind::Stays) {
            kind = Kind::Stays;
            range = atStart.hull(value);
        } else {
            range = {value.low >= range.low ? range.low : (value.low >= 0 ? 0 : whole.low),
                     value.high <= range.high ? range.high : whole.high};
        }
        return false;
    }
};

Path Evaluator::pathInRound(const Path& start, const std::vector<Guess>& guesses, Symbol round) {
    Path path = start;
    const Interval rounds = symbols_[round].range;
    for (const Guess& guess : guesses) {
        const Value*& value = path.registers[guess.changed.index];
        const Interval whole = guess.changed.type == Scalar::Long || isFloating(guess.changed.type)
                                   ? anything
                                   : intervalOf(guess.changed.type);
        if (guess.kind == Guess::Kind::Steps) {
            value = make(value->integer + Affine::of(round, static_cast<std::int64_t>(guess.range.low)));
        } else if (guess.kind == Guess::Kind::Drifts) {
            Interval drift = productOf(guess.range, rounds);
            // Without an end, only its direction is known.
            drift = rounds.high < endless ? drift
                                          : Interval{drift.low < 0 ? -unbounded : 0, drift.high > 0 ? unbounded : 0};
            const Interval first = start.domain.boundOf(value->integer);
            value = make(
                integers_.unknown(value->integer, drift.sharedWith(whole - first), (first + drift).sharedWith(whole)));
        } else if (guess.kind == Guess::Kind::Stays) {
            value = isFloating(guess.changed.type) ? make(guess.real) : make(integers_.unknown(guess.range));
        }
    }
    return path;
}

Wide Evaluator::countRounds(const Instruction& loop, const Path& start, const std::vector<Guess>& guesses) {
    const auto round = static_cast<Symbol>(symbols_.size());
    symbols_.push_back({.range = {0, endless}, .isFree = true});
    Paths paths{pathInRound(start, guesses, round)};
    const Trail::Position position = trail_.position();
    const auto firstLeft = std::ssize(left_);
    const bool wasCounting = std::exchange(isCounting_, true);
    run(testOf(loop, setting_.slice.loops[loop.number].isCounted), paths);
    isCounting_ = wasCounting;
    left_.erase(left_.begin() + firstLeft, left_.end());
    trail_.returnTo(position);
    symbols_[round].isFree = false;
    Wide rounds = 0;
    for (const Path& path : paths) {
        rounds = std::max(rounds, path.domain.rangeOf(round).high + 1);
    }
    return std::min(rounds, endless);
}

/// `rounds` of them go through the whole body, and one more may start.
bool Evaluator::tryRounds(const Instruction& loop, const Path& start, std::vector<Guess>& guesses,
                          std::vector<KeptValue>& kept, Wide rounds) {
    const bool isCounted = setting_.slice.loops[loop.number].isCounted;
    const Trail::Position position = trail_.position();
    const auto firstLeft = std::ssize(left_);
    const auto round = static_cast<Symbol>(symbols_.size());
    symbols_.push_back({.range = {0, rounds}, .isFree = true});
    Path first = pathInRound(start, guesses, round);
    first.kept = kept;
    if (!isCounted || rounds == endless) {
        first.domain.doubt();
    }
    Paths ends{first};
    openRounds_.push_back(round);
    run(loop.body, ends);
    openRounds_.pop_back();
    bool holds = true;
    for (const Path& end : ends) {
        for (Guess& guess : guesses) {
            const slice::Operand index = guess.changed.index;
            holds = guess.fit(*first.registers[index], *end.registers[index], end.domain,
                              start.domain.boundOf(start.registers[index]->integer)) &&
                    holds;
            // The symbol stands for the first rounds only, so nothing may be a multiple of it.
            if (rounds == endless && guess.kind == Guess::Kind::Steps) {
                guess.kind = Guess::Kind::Drifts;
                holds = false;
            }
        }
        holds =
            std::erase_if(kept, [&](const KeptValue& one) { return std::ranges::count(end.kept, one) == 0; }) == 0 &&
            holds;
        holds = holds && (rounds == endless || end.domain.rangeOf(round).high < rounds);
    }
    if (!holds) {
        left_.erase(left_.begin() + firstLeft, left_.end());
        trail_.returnTo(position);
        symbols_[round].isFree = false;
        return false;
    }
    trail_.mayNotEnd = trail_.mayNotEnd || (rounds == endless && !ends.empty());
    KnownStores stored;
    for (const Path& end : ends) {
        trail_.joinPhases(start.phase, end.phase);
        stored.addFromPart(end.stores.newSince(start.stores), end.domain, start.domain, round);
    }
    symbols_[round].isFree = false;
    if (isCounted && std::ssize(left_) > firstLeft) {
        const std::uint32_t label = left_.back().label;
        Paths exits;
        for (; std::ssize(left_) > firstLeft; left_.pop_back()) {
            exits.push_back(std::move(left_.back().path));
        }
        Path after = join(start, exits, loop.changed, round);
        after.stores.addCommon(std::array<const KnownStores*, 1>{&stored});
        left_.push_back({label, std::move(after)});
    }
    return true;
}

bool Evaluator::summariseLoop(const Instruction& loop, const Path& before, const Path& start, bool mustSummarise) {
    constexpr unsigned mostAttempts = 12;
    std::vector<Guess> guesses;
    for (const slice::ChangedRegister& changed : loop.changed) {
        const Value& now = *start.registers[changed.index];
        Guess& guess = guesses.emplace_back(Guess{changed});
        guess.fit(*before.registers[changed.index], now, start.domain, start.domain.boundOf(now.integer));
    }
    std::vector<KeptValue> kept = start.kept;
    std::erase_if(kept, [&](const KeptValue& one) { return std::ranges::count(before.kept, one) == 0; });
    Wide lastCount = -1;
    for (unsigned attempt = 0; attempt < mostAttempts; ++attempt) {
        Wide rounds = countRounds(loop, start, guesses);
        if (rounds <= fewRounds() && !mustSummarise) {
            return false;
        }
        const std::vector<Guess> tried = guesses;
        const std::size_t keptBefore = kept.size();
        if (tryRounds(loop, start, guesses, kept, rounds == lastCount ? endless : rounds)) {
            return true;
        }
        // If all else held, it is the count that was wrong.
        const auto isUnchanged = [](const Guess& one, const Guess& other) {
            return one.kind == other.kind && one.range == other.range && other.real.within(one.real);
        };
        lastCount = keptBefore == kept.size() && std::ranges::equal(tried, guesses, isUnchanged) ? rounds : lastCount;
    }
    throw NoProof{"a loop changes its values in ways that the host does not follow"};
}

void Evaluator::runLoop(const Instruction& loop, Path entry) {
    const unsigned mostPlainRounds = fewRounds() + 3;
    const bool isGeometric = setting_.slice.loops[loop.number].isGeometric;
    std::vector<std::pair<Path, unsigned>> waiting;
    waiting.emplace_back(std::move(entry), 1);
    while (!waiting.empty()) {
        const auto [before, round] = std::move(waiting.back());
        waiting.pop_back();
        Paths ends{before};
        run(loop.body, ends);
        for (Path& end : ends) {
            const bool goesOneByOne = isGeometric && round < mostGeometricRounds && ends.size() == 1;
            if (goesOneByOne || !summariseLoop(loop, before, end, round >= mostPlainRounds)) {
                waiting.emplace_back(std::move(end), round + 1);
            }
        }
    }
}

}  // namespace clcheck::proof
