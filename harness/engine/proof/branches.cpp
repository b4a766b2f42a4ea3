// Where paths part, and where they join.

#include <numeric>

#include "engine/proof/evaluator.hpp"

namespace clcheck::proof {
namespace {

using slice::Relation;

/// What it costs to copy a path.
constexpr std::int64_t stepsOfCopy = 3;

void narrowReal(Path& path, const Value* value, const Value* narrower) {
    std::ranges::replace(path.registers, value, narrower);
}

}  // namespace

void Evaluator::branch(const Instruction& instruction, Path path, Paths& onward) {
    if (isFloating(instruction.type)) {
        branchOnReals(instruction, std::move(path), onward);
        return;
    }
    const Relation relation = instruction.relation;
    const Affine lead = valueOf(instruction.a, path).integer - valueOf(instruction.b, path).integer;
    Domains holds;
    Domains fails;
    if (relation == Relation::Less || relation == Relation::LessOrEqual) {
        path.domain.splitAtMostZero(lead + (relation == Relation::Less ? 1 : 0), holds, fails);
    } else {
        path.domain.splitAtZero(lead, relation == Relation::Equal ? holds : fails,
                                relation == Relation::Equal ? fails : holds);
    }
    std::size_t remaining = holds.size() + fails.size();
    spend(stepsOfCopy * static_cast<std::int64_t>(remaining));
    const auto pathIn = [&](Domain& domain) {
        Path part = --remaining == 0 ? std::move(path) : path;
        part.domain = std::move(domain);
        return part;
    };
    for (Domain& domain : holds) {
        left_.push_back({instruction.number, pathIn(domain)});
    }
    for (Domain& domain : fails) {
        onward.push_back(pathIn(domain));
    }
}

void Evaluator::branchOnReals(const Instruction& instruction, Path path, Paths& onward) {
    const Value* first = &valueOf(instruction.a, path);
    const Value* second = &valueOf(instruction.b, path);
    const RealRange a = first->real;
    const RealRange b = second->real;
    const Relation relation = instruction.relation;
    const bool isOrder = relation == Relation::Less || relation == Relation::LessOrEqual;
    const bool mayBeEqual = a.low <= b.high && b.low <= a.high;
    const bool mayDiffer = a.low < b.high || b.low < a.high;
    const bool mayHold = relation == Relation::Less          ? a.low < b.high
                         : relation == Relation::LessOrEqual ? a.low <= b.high
                         : relation == Relation::Equal       ? mayBeEqual
                                                             : mayDiffer;
    const bool mayFail = relation == Relation::Less          ? a.high >= b.low
                         : relation == Relation::LessOrEqual ? a.high > b.low
                         : relation == Relation::Equal       ? mayDiffer
                                                             : mayBeEqual;
    if (!a.mayBeNan && !b.mayBeNan && mayHold != mayFail) {
        mayHold ? left_.push_back({instruction.number, std::move(path)}) : onward.push_back(std::move(path));
        return;
    }
    // A bound on one side holds for the other only if that is a number.
    const auto order = [&](Path& way, const Value* lower, const Value* upper, bool isStrict) {
        const auto past = [&](double bound, double towards) {
            return isStrict && bound == 0 ? std::nextafter(bound, towards) : bound;
        };
        RealRange below = lower->real;
        RealRange above = upper->real;
        below.high =
            above.mayBeNan ? below.high : std::max(below.low, std::min(below.high, past(upper->real.high, -1)));
        above.low = below.mayBeNan ? above.low : std::min(above.high, std::max(above.low, past(lower->real.low, 1)));
        narrowReal(way, lower, make(below));
        narrowReal(way, upper, make(above));
    };
    spend(stepsOfCopy);
    path.domain.doubt();
    Path leaving = path;
    if (isOrder) {
        order(leaving, first, second, relation == Relation::Less);
        order(path, second, first, relation == Relation::LessOrEqual);
    }
    left_.push_back({instruction.number, std::move(leaving)});
    onward.push_back(std::move(path));
}

const Value* Evaluator::joinValues(const Paths& paths, const slice::ChangedRegister& changed, Symbol firstInner) {
    const Value* first = paths.front().registers[changed.index];
    const auto isOuter = [&](const Term& term) { return term.symbol < firstInner; };
    const bool isSame =
        std::ranges::all_of(paths, [&](const Path& path) { return path.registers[changed.index] == first; });
    if (isSame && (paths.size() > 1 || std::ranges::all_of(first->integer.terms, isOuter))) {
        return first;
    }
    if (isFloating(changed.type)) {
        RealRange hull = first->real;
        for (const Path& path : paths) {
            hull = hull.hull(path.registers[changed.index]->real);
        }
        return make(hull);
    }
    // What they share stays a form, so that `if (found) ++count` is known to add at most 1.
    Affine shared;
    for (const Term& term : first->integer.terms) {
        const auto hasIt = [&](const Path& path) {
            return path.registers[changed.index]->integer.factorOf(term.symbol) == term.factor;
        };
        if (isOuter(term) && std::ranges::all_of(paths, hasIt)) {
            shared.terms.push_back(term);
        }
    }
    std::optional<Interval> rest;
    std::optional<Interval> total;
    // A choice between two multiples is one too, and so stays aligned.
    std::int64_t divisor = 0;
    for (const Path& path : paths) {
        const Affine& own = path.registers[changed.index]->integer;
        const Interval ownRest = path.domain.boundOf(own - shared);
        divisor = std::gcd(divisor, (own - shared).largestPowerOfTwo());
        const Interval ownTotal = path.domain.boundOf(own);
        rest = rest.value_or(ownRest).hull(ownRest);
        total = total.value_or(ownTotal).hull(ownTotal);
    }
    const bool isWide = isCounting_ || changed.type == Scalar::Long;
    return make(
        integers_.unknown(shared, *rest, total->sharedWith(isWide ? anything : intervalOf(changed.type)), divisor));
}

Path Evaluator::join(const Path& entry, const Paths& paths, std::span<const slice::ChangedRegister> changed,
                     Symbol firstInner) {
    Path joined = entry;
    for (const slice::ChangedRegister& one : changed) {
        joined.registers[one.index] = joinValues(paths, one, firstInner);
    }
    joined.phase = paths.front().phase;
    joined.kept = paths.front().kept;
    std::vector<const KnownStores*> stores;
    for (const Path& path : paths) {
        trail_.joinPhases(joined.phase, path.phase);
        std::erase_if(joined.kept, [&](const KeptValue& kept) { return std::ranges::count(path.kept, kept) == 0; });
        stores.push_back(&path.stores);
    }
    joined.stores.addCommon(stores);
    if (!isCounting_ && std::ranges::any_of(paths, [](const Path& path) { return !path.domain.isExact(); })) {
        noteCommonStores(joined, entry);
    }
    for (const Path& path : paths) {
        joined.stores.addFromPart(path.stores.newSince(entry.stores), path.domain, entry.domain, std::nullopt);
    }
    return joined;
}

/// Joining would turn two exact forms into a range.
bool Evaluator::keepsApart(const Paths& paths, const Instruction& block) const {
    const auto differs = [&](const slice::ChangedRegister& changed) {
        return !isFloating(changed.type) && std::ranges::any_of(paths, [&](const Path& path) {
            return path.registers[changed.index]->integer != paths.front().registers[changed.index]->integer;
        });
    };
    return setting_.isThorough && !setting_.hasBarriers && openRounds_.empty() && !isCounting_ &&
           std::ranges::all_of(paths, [](const Path& path) { return path.domain.isExact(); }) &&
           std::ranges::any_of(block.changed, differs);
}

void Evaluator::runBlock(const Instruction& block, const Path& entry, Paths& onward) {
    spend(stepsOfCopy);
    const auto firstInner = static_cast<Symbol>(symbols_.size());
    const std::size_t firstLeft = left_.size();
    Paths paths{entry};
    run(block.body, paths);
    std::size_t passing = firstLeft;
    for (std::size_t index = firstLeft; index < left_.size(); ++index) {
        if (left_[index].label == block.number) {
            paths.push_back(std::move(left_[index].path));
        } else if (passing++ != index) {
            left_[passing - 1] = std::move(left_[index]);
        }
    }
    left_.erase(left_.begin() + static_cast<std::ptrdiff_t>(passing), left_.end());
    const bool isUndivided = paths.size() == 1 && paths.front().domain.isAsExactAs(entry.domain) &&
                             paths.front().domain.narrowingsSince(entry.domain).empty();
    // If some have left for an outer block, the others no longer fill a box.
    if (paths.empty() || isUndivided || passing != firstLeft || keepsApart(paths, block)) {
        std::ranges::move(paths, std::back_inserter(onward));
    } else {
        onward.push_back(join(entry, paths, block.changed, firstInner));
    }
}

}  // namespace clcheck::proof
