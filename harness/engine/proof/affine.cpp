#include "engine/proof/affine.hpp"

namespace clcheck::proof {

std::int64_t Affine::factorOf(Symbol symbol) const {
    const auto term = std::ranges::find(terms, symbol, &Term::symbol);
    return term == terms.end() ? 0 : term->factor;
}

std::int64_t Affine::largestPowerOfTwo() const {
    constexpr Wide strictestAlignment = 128;
    Wide bits = constant | strictestAlignment;
    for (const Term& term : terms) {
        bits |= term.factor;
    }
    return static_cast<std::int64_t>(bits & -bits);
}

Affine Affine::plus(const Affine& other, std::int64_t scale) const {
    Affine sum{constant + other.constant * scale};
    auto own = terms.begin();
    for (const Term& term : other.terms) {
        for (; own != terms.end() && own->symbol < term.symbol; ++own) {
            sum.terms.push_back(*own);
        }
        const bool isShared = own != terms.end() && own->symbol == term.symbol;
        if (const std::int64_t factor = term.factor * scale + (isShared ? (own++)->factor : 0); factor != 0) {
            sum.terms.push_back({term.symbol, factor});
        }
    }
    for (; own != terms.end(); ++own) {
        sum.terms.push_back(*own);
    }
    return sum;
}

Affine Affine::without(Symbol symbol) const {
    Affine rest{constant};
    std::ranges::copy_if(terms, std::back_inserter(rest.terms),
                         [&](const Term& term) { return term.symbol != symbol; });
    return rest;
}

bool Affine::canBeScaledBy(Wide scale) const {
    constexpr Wide largestFactor = Wide{1} << 38;
    constexpr std::size_t mostTerms = 16;
    return magnitudeOf(scale) <= largestFactor && terms.size() <= mostTerms && magnitudeOf(constant) <= unbounded &&
           std::ranges::all_of(terms,
                               [&](const Term& term) { return magnitudeOf(term.factor * scale) <= largestFactor; });
}

}  // namespace clcheck::proof
