#include "engine/proof/domain.hpp"

#include <numeric>

namespace clcheck::proof {
namespace {

// An index into three dimensions needs the guard of each.
constexpr unsigned deepestBound = 3;
// A bound tries them in every order.
constexpr std::size_t mostConstraints = 8;

/// The values of a symbol for which its term is at most `limit`.
Interval valuesUpTo(std::int64_t factor, Wide limit) {
    return factor > 0 ? Interval{-unbounded, floorDivide(limit, factor)}
                      : Interval{ceilDivide(limit, factor), unbounded};
}

}  // namespace

Interval Domain::rangeOf(Symbol symbol) const {
    for (std::size_t index = narrowings_.size(); index-- > 0;) {
        if (narrowings_[index].symbol == symbol) {
            return narrowings_[index].range;
        }
    }
    return traitsOf(symbol).range;
}

Interval Domain::boxOf(const Affine& form) const {
    Interval box{form.constant, form.constant};
    for (const Term& term : form.terms) {
        box = box + rangeOf(term.symbol).times(term.factor);
    }
    return box;
}

Interval Domain::boundOf(const Affine& form) const {
    return boundOf(form, deepestBound);
}

/// Takes a multiple of a fact out of the form so that a symbol cancels, and bounds the two parts.
Interval Domain::boundOf(const Affine& form, unsigned depth) const {
    Interval bound = boxOf(form);
    const auto apply = [&](const Fact& fact, const Term& term, std::int64_t& lastMultiple) {
        const std::int64_t own = fact.form.factorOf(term.symbol);
        if (own != 0 && term.factor % own == 0 && term.factor / own != lastMultiple &&
            fact.form.canBeScaledBy(term.factor / own)) {
            lastMultiple = term.factor / own;
            const Interval other =
                fact.range.times(lastMultiple) + boundOf(form.plus(fact.form, -lastMultiple), depth - 1);
            // An empty bound means that no work-item comes here, and then any bound holds.
            bound = bound.sharedWith(other).isEmpty() ? bound : bound.sharedWith(other);
        }
    };
    if (depth == 0 || form.terms.size() < 2) {
        return bound;
    }
    for (const Term& term : form.terms) {
        if (std::int64_t multiple = 0; traitsOf(term.symbol).fact) {
            apply(*traitsOf(term.symbol).fact, term, multiple);
        }
    }
    for (const Fact& constraint : constraints_) {
        std::int64_t multiple = 0;
        for (const Term& term : form.terms) {
            apply(constraint, term, multiple);
        }
    }
    return bound;
}

bool Domain::keepsWithin(const Affine& form, const Interval& range) const {
    return boxOf(form).within(range) || boundOf(form, 1).within(range) || boundOf(form).within(range);
}

Affine Domain::simplified(const Affine& form) const {
    Affine result{form.constant};
    for (const Term& term : form.terms) {
        if (const Interval range = rangeOf(term.symbol); range.isPoint()) {
            result.constant += range.low * term.factor;
        } else {
            result.terms.push_back(term);
        }
    }
    return result;
}

bool Domain::hasOnlyFreeSymbols(const Affine& form) const {
    return std::ranges::all_of(form.terms, [&](const Term& term) { return traitsOf(term.symbol).isFree; });
}

Domain Domain::narrowed(Symbol symbol, const Interval& range) const {
    Domain part = *this;
    part.narrowings_.push_back({symbol, range});
    part.doubts_ += traitsOf(symbol).isFree ? 0 : 1;
    return part;
}

/// `i < min(a, b)` is `i < a && i < b`.
bool Domain::splitChoice(const Affine& form, Domains& holds, Domains& fails) const {
    for (const Term& term : form.terms) {
        const SymbolTraits& traits = traitsOf(term.symbol);
        const auto isUsable = [&](const Affine* choice) {
            return choice != nullptr && choice->canBeScaledBy(term.factor) && hasOnlyFreeSymbols(*choice);
        };
        if (!std::ranges::all_of(traits.choices, isUsable)) {
            continue;
        }
        const bool needsBoth = traits.isLeast == (term.factor < 0);
        const Affine rest = form.without(term.symbol);
        Domains open;
        splitAtMostZero(rest.plus(*traits.choices[0], term.factor), needsBoth ? open : holds, needsBoth ? fails : open);
        for (const Domain& part : open) {
            part.splitAtMostZero(rest.plus(*traits.choices[1], term.factor), holds, fails);
        }
        return true;
    }
    return false;
}

/// As with the digits of a number, the heaviest symbol decides for all of its values but one.
bool Domain::splitBox(const Affine& form, Domains& holds, Domains& fails) const {
    const Term heaviest = std::ranges::max(form.terms, {}, [](const Term& term) { return std::abs(term.factor); });
    const Interval rest = boxOf(form.without(heaviest.symbol));
    const Interval range = rangeOf(heaviest.symbol);
    const Interval certain = range.sharedWith(valuesUpTo(heaviest.factor, -rest.high));
    const Interval never = range.sharedWith(valuesUpTo(-heaviest.factor, rest.low - 1));
    const Interval open = range.sharedWith(valuesUpTo(heaviest.factor, -rest.low))
                              .sharedWith(valuesUpTo(-heaviest.factor, rest.high - 1));
    if (open.low < open.high || (form.terms.size() > 1 && !hasOnlyFreeSymbols(form))) {
        return false;
    }
    if (!certain.isEmpty()) {
        holds.push_back(narrowed(heaviest.symbol, certain));
    }
    if (!never.isEmpty()) {
        fails.push_back(narrowed(heaviest.symbol, never));
    }
    if (!open.isEmpty()) {
        narrowed(heaviest.symbol, open).splitAtMostZero(form, holds, fails);
    }
    return true;
}

void Domain::constrain(Affine atMostZero, Domains& result) const {
    std::int64_t divisor = 0;
    for (const Term& term : atMostZero.terms) {
        divisor = std::gcd(divisor, term.factor);
    }
    for (Term& term : atMostZero.terms) {
        term.factor /= divisor;
    }
    atMostZero.constant = ceilDivide(atMostZero.constant, divisor);
    Domain part = *this;
    part.doubt();
    const Interval box = boxOf(atMostZero);
    for (const Term& term : atMostZero.terms) {
        const Interval range = rangeOf(term.symbol);
        const Interval left = range.sharedWith(valuesUpTo(term.factor, range.times(term.factor).low - box.low));
        if (left.isEmpty()) {
            return;
        }
        if (left != range) {
            part.narrowings_.push_back({term.symbol, left});
        }
    }
    if (part.constraints_.size() == mostConstraints) {
        part.constraints_.erase(part.constraints_.begin());
    }
    if (box.within(anything)) {
        part.constraints_.push_back({std::move(atMostZero), {box.low, 0}});
    }
    result.push_back(std::move(part));
}

void Domain::splitAtMostZero(const Affine& form, Domains& holds, Domains& fails) const {
    const Affine simple = simplified(form);
    Interval bound = boxOf(simple);
    bound = bound.high <= 0 || bound.low > 0 ? bound : boundOf(simple);
    if (bound.high <= 0 || bound.low > 0) {
        (bound.high <= 0 ? holds : fails).push_back(*this);
    } else if (!splitChoice(simple, holds, fails) && !splitBox(simple, holds, fails)) {
        constrain(simple, holds);
        constrain(-simple + 1, fails);
    }
}

void Domain::splitAtZero(const Affine& form, Domains& holds, Domains& fails) const {
    // Two sides of a value that is not known would only double the work.
    const Interval bound = boundOf(form);
    const bool keepsSides = bound.low >= 0 || bound.high <= 0 || hasOnlyFreeSymbols(simplified(form));
    Domains sides;
    Domains atMost;
    splitAtMostZero(form, atMost, keepsSides ? fails : sides);
    for (const Domain& part : atMost) {
        part.splitAtMostZero(-form, holds, keepsSides ? fails : sides);
    }
    if (!sides.empty()) {
        fails.push_back(*this);
        fails.back().doubt();
    }
}

}  // namespace clcheck::proof
