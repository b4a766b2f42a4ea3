#include "engine/proof/integers.hpp"

namespace clcheck::proof {
namespace {

using slice::Op;

bool hasFreeSymbol(const Affine& form, const Domain& domain) {
    return std::ranges::any_of(form.terms, [&](const Term& term) { return domain.traitsOf(term.symbol).isFree; });
}

/// Whether `low` has bits only where `high` has none.
bool liesBelowBitsOf(const Affine& low, const Affine& high, const Domain& domain) {
    Wide bits = high.constant;
    for (const Term& term : high.terms) {
        bits |= term.factor;
    }
    return domain.keepsWithin(low, {0, bits == 0 ? unbounded : (bits & -bits) - 1});
}

}  // namespace

Affine Integers::unknown(const Interval& range) {
    const bool isSaturated = range.low <= -unbounded || range.high >= unbounded;
    if (range.isPoint() && !isSaturated) {
        return {range.low};
    }
    symbols_.push_back({isSaturated ? anything : range});
    return Affine::of(static_cast<Symbol>(symbols_.size() - 1));
}

Affine Integers::unknown(const Affine& base, const Interval& range, const Interval& total, std::int64_t unit) {
    if (!base.canBeScaledBy(1) || !range.within(anything) || !total.within(anything)) {
        return unknown(total);
    }
    const Interval added = base.isConstant() ? total + Interval{-base.constant, -base.constant} : range;
    const Interval units{floorDivide(added.low, unit), ceilDivide(added.high, unit)};
    const Affine count = unknown(units.times(unit) == added ? units : added);
    Affine sum = base.plus(count, units.times(unit) == added ? unit : 1);
    if (!count.isConstant() && !base.isConstant()) {
        symbols_.back().fact = {sum, total};
    }
    return sum;
}

Affine Integers::kept(Affine form, const Domain& domain) {
    return form.canBeScaledBy(1) ? std::move(form) : unknown(domain.boxOf(form));
}

Affine Integers::multiply(const Affine& left, const Affine& right, const Domain& domain) {
    for (const auto& [form, other] : {std::pair(&left, &right), std::pair(&right, &left)}) {
        if (const Interval factor = domain.boxOf(*other); factor.isPoint() && form->canBeScaledBy(factor.low)) {
            return kept(Affine{}.plus(*form, static_cast<std::int64_t>(factor.low)), domain);
        }
    }
    const Interval product = productOf(domain.boundOf(left), domain.boundOf(right));
    return unknown(left == right ? Interval{std::max<Wide>(product.low, 0), product.high} : product);
}

void Integers::askForSplit(const Affine& dividend, Wide divisor) const {
    for (const Term& term : dividend.terms) {
        if (!maySplit_ || term.symbol >= part_.digits.size() || divisor % term.factor != 0) {
            continue;
        }
        const DigitSplit request{term.symbol, magnitudeOf(divisor / term.factor)};
        const Interval range = part_.digits[term.symbol].range;
        if (range.low / request.radix != range.high / request.radix && !part_.split(request).empty()) {
            throw DigitSplit(request);
        }
    }
}

Affine Integers::floorQuotient(const Affine& dividend, Wide divisor, const Domain& domain) {
    const Affine simple = domain.simplified(dividend);
    Affine whole{floorDivide(simple.constant, divisor)};
    Affine rest{simple.constant - whole.constant * divisor};
    for (const Term& term : simple.terms) {
        term.factor % divisor == 0
            ? whole.terms.push_back({term.symbol, static_cast<std::int64_t>(term.factor / divisor)})
            : rest.terms.push_back(term);
    }
    const Interval bound = domain.boundOf(rest);
    const Interval range{floorDivide(bound.low, divisor), floorDivide(bound.high, divisor)};
    if (range.isPoint()) {
        return whole + range.low;
    }
    askForSplit(rest, divisor);
    // `i / n` and `i % n` must have one symbol, so that an index made of both is `i` again.
    constexpr std::size_t mostRemembered = 8;
    for (const Quotient& known : quotients_) {
        if (known.divisor == divisor && known.dividend == rest && symbols_[known.symbol].range == range) {
            return whole + Affine::of(known.symbol);
        }
    }
    const Affine quotient = unknown(range);
    if (quotient.canBeScaledBy(divisor)) {
        symbols_.back().fact = {rest.plus(quotient, -static_cast<std::int64_t>(divisor)), {0, divisor - 1}};
        if (quotients_.size() == mostRemembered) {
            quotients_.erase(quotients_.begin());
        }
        quotients_.push_back({rest, divisor, quotient.terms[0].symbol});
    }
    return whole + quotient;
}

Affine Integers::modulo(const Affine& dividend, Wide divisor, const Domain& domain) {
    const Affine quotient = floorQuotient(dividend, divisor, domain);
    if (quotient.isConstant()) {
        return dividend + -quotient.constant * divisor;
    }
    if (!quotient.canBeScaledBy(divisor)) {
        return unknown({0, divisor - 1});
    }
    const Affine rest = domain.simplified(dividend).plus(quotient, -static_cast<std::int64_t>(divisor));
    return hasFreeSymbol(rest, domain) ? kept(rest, domain)
                                       : unknown(domain.boundOf(rest).sharedWith({0, divisor - 1}));
}

Affine Integers::divide(Op op, const Affine& left, const Affine& right, const Domain& domain) {
    const Interval dividend = domain.boundOf(left);
    const Interval divisor = domain.boundOf(right);
    if (divisor.isPoint() && divisor.low > 0 && dividend.low >= 0) {
        return op == Op::Divide ? floorQuotient(left, divisor.low, domain) : modulo(left, divisor.low, domain);
    }
    if (op == Op::Remainder && dividend.isPoint() && divisor.isPoint() && divisor.low != 0) {
        return {dividend.low % divisor.low};
    }
    return unknown(op == Op::Divide ? quotientOf(dividend, divisor) : remainderOf(dividend, divisor));
}

Affine Integers::shift(Op op, const Affine& left, const Affine& right, const Domain& domain) {
    const Interval count = domain.boundOf(right).sharedWith({0, 63});
    const Interval power{Wide{1} << count.low, Wide{1} << count.high};
    if (power.isPoint()) {
        return op == Op::ShiftLeft ? multiply(left, {power.low}, domain) : floorQuotient(left, power.low, domain);
    }
    const Interval value = domain.boundOf(left);
    return unknown(op == Op::ShiftLeft ? productOf(value, power) : overCorners(value, power, floorDivide));
}

/// Each run of ones in the mask gives the difference of two remainders.
std::optional<Affine> Integers::masked(const Affine& value, Wide mask, const Domain& domain) {
    constexpr int mostRuns = 2;
    if (mask < 0) {
        const auto cleared = masked(value, ~mask, domain);
        return cleared ? std::optional(value - *cleared) : std::nullopt;
    }
    Affine sum;
    Wide left = mask;
    for (int run = 0; left != 0 && run < mostRuns; ++run) {
        const Wide start = left & -left;
        const Wide end = (left + start) & -(left + start);
        sum = sum + modulo(value, end, domain) - modulo(value, start, domain);
        left -= end - start;
    }
    return left == 0 && domain.keepsWithin(sum, {0, mask}) ? std::optional(sum) : std::nullopt;
}

Affine Integers::combineBits(Op op, const Affine& left, const Affine& right, const Domain& domain) {
    const Affine one = domain.simplified(left);
    const Affine other = domain.simplified(right);
    if (one.isConstant() && other.isConstant()) {
        return {op == Op::And  ? one.constant & other.constant
                : op == Op::Or ? one.constant | other.constant
                               : one.constant ^ other.constant};
    }
    if (liesBelowBitsOf(one, other, domain) || liesBelowBitsOf(other, one, domain)) {
        return op == Op::And ? Affine{} : kept(one + other, domain);
    }
    const Interval range = bitwiseResultOf(domain.boundOf(one), domain.boundOf(other), op == Op::And);
    const Affine& value = one.isConstant() ? other : one;
    const Affine& mask = one.isConstant() ? one : other;
    if (op == Op::And && mask.isConstant() && (mask.constant & (mask.constant + 1)) == 0 && mask.constant >= 0) {
        return modulo(value, mask.constant + 1, domain);
    }
    const auto shared =
        mask.isConstant() && hasFreeSymbol(value, domain) ? masked(value, mask.constant, domain) : std::nullopt;
    if (!shared || !shared->canBeScaledBy(2)) {
        return unknown(range);
    }
    const Affine result = op == Op::And ? *shared : (value + mask).plus(*shared, op == Op::Or ? -1 : -2);
    return domain.keepsWithin(result, range) ? kept(result, domain) : unknown(range);
}

Affine Integers::choose(bool isLeast, const Affine& left, const Affine& right, const Domain& domain) {
    const Interval lead = domain.boundOf(right - left);
    if (lead.low >= 0 || lead.high <= 0) {
        return (lead.low >= 0) == isLeast ? left : right;
    }
    const auto pick = [&](Wide one, Wide other) { return isLeast ? std::min(one, other) : std::max(one, other); };
    Affine chosen = unknown(overCorners(domain.boundOf(left), domain.boundOf(right), pick));
    if (!chosen.isConstant() && lead.within(anything)) {
        SymbolTraits& traits = symbols_.back();
        const Interval gain = left.isConstant() ? lead.times(-1) : lead;
        traits.fact = {chosen - (left.isConstant() ? right : left), {pick(gain.low, 0), pick(gain.high, 0)}};
        traits.choices[0] = &left;
        traits.choices[1] = &right;
        traits.isLeast = isLeast;
    }
    return chosen;
}

Affine Integers::apply(Op op, const Affine& left, const Affine& right, const Domain& domain) {
    switch (op) {
        case Op::Add:
            return kept(left + right, domain);
        case Op::Subtract:
            return kept(left - right, domain);
        case Op::Multiply:
            return multiply(left, right, domain);
        case Op::Divide:
        case Op::Remainder:
            return divide(op, left, right, domain);
        case Op::ShiftLeft:
        case Op::ShiftRight:
            return shift(op, left, right, domain);
        case Op::And:
        case Op::Or:
        case Op::Xor:
            return combineBits(op, left, right, domain);
        case Op::Minimum:
        case Op::Maximum:
            return choose(op == Op::Minimum, left, right, domain);
        default:
            return left == right ? left : unknown(domain.boundOf(left).hull(domain.boundOf(right)));
    }
}

Affine Integers::absolute(const Affine& value, const Domain& domain) {
    const Interval bound = domain.boundOf(value);
    if (bound.low >= 0 || bound.high <= 0) {
        return bound.low >= 0 ? value : -value;
    }
    return unknown({0, std::max(-bound.low, bound.high)});
}

Affine Integers::wrap(const Affine& value, Scalar type, const Domain& domain) {
    const Interval fitting = intervalOf(type);
    const Wide period = fitting.high - fitting.low + 1;
    const Interval bound = domain.boundOf(value);
    const Wide turns = floorDivide(bound.low - fitting.low, period);
    return turns == floorDivide(bound.high - fitting.low, period) ? kept(value + -turns * period, domain)
                                                                  : unknown(fitting);
}

}  // namespace clcheck::proof
