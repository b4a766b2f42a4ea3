#include "tools/init/indices/layout.hpp"

#include <algorithm>
#include <numeric>

namespace clcheck::init {
namespace {

/// A larger number that is added to an index leads to another part of the buffer, and not to a neighbour.
constexpr std::int64_t farthestNeighbour = 4;

/// The part of a stride that steps within a dimension: its number, and the group's size.
Size stepWithin(const Size& stride, const Size& group) {
    Size step = Size::commonFactor(stride).coefficient();
    while (!group.number() && stride.over(step * group)) {
        step = step * group;
    }
    return step;
}

Term rising(Term term) {
    if (term.stride.coefficient() < 0) {
        term.stride = term.stride * -1;
        term.low = std::exchange(term.high, term.low * -1).value_or(0) * -1;
        term.isLimited = false;
        term.parts.clear();
        term.sort = Term::Sort::Composite;
    }
    return term;
}

bool spansSize(const Term& term) {
    return term.sort == Term::Sort::GlobalId || (term.isLimited && !term.high->number());
}

/// Moves the terms whose strides are multiples of `stride` into a dimension before the last.
void splitLast(std::vector<Dimension>& dimensions, std::int64_t stride) {
    Dimension outer{.stride = stride};
    for (Term term : std::exchange(dimensions.back().terms, {})) {
        const auto steps = term.stride.over(stride);
        term.stride = steps.value_or(term.stride);
        (steps ? outer : dimensions.back()).terms.push_back(std::move(term));
    }
    dimensions.insert(dimensions.end() - 1, std::move(outer));
}

/// As in `y * 1024 + x`, where a macro gives the length of a row.
void splitFixedRows(std::vector<Dimension>& dimensions) {
    constexpr std::int64_t shortestRow = 8;
    const std::vector<Term>& terms = dimensions.back().terms;
    for (const Term& row : terms) {
        const std::int64_t stride = row.stride.number().value_or(0);
        const auto runsAlong = [&](const Term& term) {
            return spansSize(term) && term.stride.number().value_or(stride) < stride;
        };
        if (dimensions.size() == 1 && stride >= shortestRow && row.sort != Term::Sort::GroupId &&
            std::ranges::any_of(terms, runsAlong)) {
            splitLast(dimensions, stride);
            return;
        }
    }
}

/// Empty unless each stride divides the one before.
std::vector<Dimension> dimensionsOf(const Dimension& flat, const Size& group) {
    std::vector<Dimension> dimensions(1);
    for (Term term : flat.terms) {
        const Size step = stepWithin(term.stride, group);
        const Size stride = Size::quotient(std::exchange(term.stride, step), step);
        const auto own = std::ranges::find(dimensions, stride, &Dimension::stride);
        (own != dimensions.end() ? *own : dimensions.emplace_back(Dimension{stride})).terms.push_back(std::move(term));
    }
    std::ranges::stable_sort(dimensions, std::greater(),
                             [](const Dimension& one) { return one.stride == 1 ? -1 : std::abs(one.stride.at()); });
    splitFixedRows(dimensions);
    Size rest = flat.offset;
    Size unit = 0;
    for (std::size_t index = 0; index + 1 < dimensions.size(); ++index) {
        Dimension& dimension = dimensions[index];
        if (!dimension.stride.over(dimensions[index + 1].stride)) {
            return {};
        }
        std::tie(dimension.offset, rest) = rest.split(dimension.stride);
        unit = Size::commonFactor(unit, dimension.offset);
        for (const Term& term : dimension.terms) {
            unit = Size::commonFactor(unit, term.stride);
        }
        dimension.stride = dimension.stride * unit;
        dimension.offset = Size::quotient(dimension.offset, unit);
        for (Term& term : dimension.terms) {
            term.stride = Size::quotient(term.stride, unit);
        }
    }
    dimensions.back().offset = rest;
    dimensions.back().width = flat.width;
    // The channels of a pixel.
    if (unit.number() > 1 && std::ranges::count(dimensions.back().terms, unit, &Term::stride) != 0) {
        splitLast(dimensions, *unit.number());
        std::tie(dimensions[dimensions.size() - 2].offset, dimensions.back().offset) = rest.split(unit);
    }
    for (std::size_t index = 1; index < dimensions.size(); ++index) {
        dimensions[index].length = Size::quotient(dimensions[index - 1].stride, dimensions[index].stride);
    }
    return dimensions;
}

bool stepsToLimit(const Term& term) {
    return term.isLimited && term.step != 1 && term.step != 0 && (*term.high + 1).isProduct();
}

/// What is left of an offset without the steps to neighbours.
Size withoutNeighbours(const Dimension& dimension, const Size& span, const Size& group) {
    const bool isLimited = std::ranges::any_of(dimension.terms, &Term::isLimited);
    Size kept;
    for (const Size& summand : dimension.offset.summands()) {
        const auto isOfRows = [&](const Size& whole) { return whole.over(summand).value_or(1).isProduct(); };
        const bool isNeighbour = summand.number() ? summand.addend() <= farthestNeighbour * dimension.width
                                                  : std::ranges::any_of(span.summands(), isOfRows) ||
                                                        (isLimited && summand.names() == group.names());
        kept = isNeighbour ? kept : kept + summand;
    }
    return kept;
}

}  // namespace

std::optional<Size> Dimension::reach() const {
    const auto high = highestOf(terms);
    return high ? std::optional((*high + offset + width).cancelled()) : std::nullopt;
}

std::optional<Size> Dimension::naturalSize(const Size& group) const {
    if (!reach() || reach()->number()) {
        return reach();
    }
    Size span;
    Size windowLow = offset;
    Size windowHigh = offset;
    std::optional<Size> finest;
    for (const Term& term : terms) {
        if (term.low.at() < 0 && term.parts.empty()) {
            windowLow = windowLow + term.stride * term.low;
            windowHigh = windowHigh + term.stride * *term.high;
        } else {
            span =
                span + term.stride * (stepsToLimit(term) && terms.size() > 1 ? *term.high + 1 - term.step : *term.high);
        }
        finest = !finest || term.stride.at() < finest->at() ? term.stride : finest;
    }
    // A window that the index moves to start at 0 has room of its own. One that stays centred has none.
    const Size extra =
        windowLow == offset ? withoutNeighbours(*this, span, group) : (windowLow.at() < 0 ? 0 : windowHigh);
    const bool slides = !finest || (finest->at() < width && std::ranges::none_of(terms, &Term::isLimited));
    return withoutMargins((span + extra + (slides ? width : *finest)).cancelled());
}

std::vector<std::pair<Size, Size>> Dimension::neededMultiples(const Size& group) const {
    std::vector<std::pair<Size, Size>> needs;
    for (const Term& term : terms) {
        if (stepsToLimit(term) && (terms.size() > 1 || offset.addend() > 0 || width > term.stride.at())) {
            needs.emplace_back(*term.high + 1, term.step);
        } else if (term.isLimited && offset.isProduct() && offset.names() == group.names()) {
            needs.emplace_back(*term.high + 1, offset * 2);
        }
    }
    return needs;
}

Layout layoutOf(const OutlinedAccess& access, const LinearIndex& index, const Size& group) {
    Layout layout{&access, static_cast<std::int64_t>(access.elementSize)};
    for (const Term& term : index.terms) {
        layout.granule = std::gcd(layout.granule, Size::commonFactor(term.stride).coefficient());
    }
    const std::int64_t addend = index.offset.addend();
    layout.granule = std::gcd(layout.granule, Size::commonFactor(index.offset - addend).coefficient());
    const std::int64_t within = (addend % layout.granule + layout.granule) % layout.granule;
    layout.flat.offset = Size::quotient(index.offset - within, layout.granule);
    layout.flat.width = (within + static_cast<std::int64_t>(access.size) + layout.granule - 1) / layout.granule;
    for (Term term : index.terms) {
        term.stride = Size::quotient(term.stride, layout.granule);
        layout.flat.terms.push_back(rising(std::move(term)));
    }
    layout.dimensions = dimensionsOf(layout.flat, group);
    if (layout.dimensions.empty()) {
        layout.dimensions = {layout.flat};
    }
    return layout;
}

Size withoutMargins(const Size& size) {
    Size kept;
    bool hasMargin = false;
    for (const Size& summand : size.summands()) {
        kept = summand.isProduct() && summand.coefficient() > 0 ? kept + summand : kept;
        hasMargin = hasMargin || (summand.isProduct() && summand.coefficient() < 0);
    }
    // `n + taps - 1` is the natural size of a filter's input.
    return kept != 0 && (hasMargin || (size.addend() < 0 && kept.isProduct())) ? kept : size;
}

}  // namespace clcheck::init
