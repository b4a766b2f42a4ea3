#include "tools/init/indices/linear_index.hpp"

#include <algorithm>

#include "core/support/error.hpp"

namespace clcheck::init {
namespace {

using Form = FormulaStep::Form;

LinearIndex indexOf(Term term) {
    return {{std::move(term)}};
}

bool isFixed(const LinearIndex& index) {
    return index.terms.empty();
}

bool isOneTerm(const LinearIndex& index) {
    return index.terms.size() == 1 && index.terms.front().stride == 1;
}

std::optional<Size> highest(const LinearIndex& index) {
    const auto high = highestOf(index.terms);
    return high ? std::optional(*high + index.offset) : std::nullopt;
}

LinearIndex scaled(LinearIndex index, const Size& factor) {
    for (Term& term : index.terms) {
        term.stride = term.stride * factor;
    }
    return {factor == 0 ? std::vector<Term>{} : std::move(index.terms), index.offset * factor};
}

Term composite(const LinearIndex& index) {
    Term term{.low = index.offset,
              .high = highest(index),
              .step = index.offset,
              .parts = index.terms,
              .partsOffset = index.offset};
    for (const Term& part : index.terms) {
        term.step = Size::commonFactor(term.step, part.stride * part.step);
        term.low = term.low + part.stride * (part.stride.coefficient() > 0 ? part.low : part.high.value_or(0));
    }
    return term;
}

/// Reads a formula from its last step backwards, so that each operand knows what it is for.
class IndexReader {
public:
    IndexReader(const IndexFormula& formula, const Symbols& symbols, IndexRemarks& remarks)
        : formula_(formula), symbols_(symbols), remarks_(remarks), next_(formula.size()) {}

    LinearIndex read(ContentsUse use) {
        const FormulaStep& step = formula_.at(--next_);
        std::array<LinearIndex, 3> operands;
        const bool isLimit = step.form == Form::AtMost || step.form == Form::AtLeast;
        for (std::size_t count = step.form < Form::Add ? 0 : (step.form == Form::Counter ? 3 : 2); count > 0; --count) {
            const bool isLength = step.form == Form::Counter || (isLimit && count == 2);
            operands.at(count - 1) =
                read(isLength ? ContentsUse::Length : (step.form == Form::Loaded ? ContentsUse::Index : use));
        }
        try {
            return step.form < Form::Add
                       ? leaf(step)
                       : (step.form == Form::Loaded ? load(step, operands[0], operands[1], use)
                                                    : combine(step, operands[0], operands[1], operands[2]));
        } catch (const Error&) {
            return indexOf({});  // As the numbers of a hash, which no size holds.
        }
    }

private:
    [[nodiscard]] LinearIndex leaf(const FormulaStep& step) const {
        if (step.form == Form::Constant) {
            return {{}, step.value};
        }
        if (step.form == Form::Parameter || step.form == Form::Unknown) {
            const auto name = symbols_.scalars.find(static_cast<int>(step.value));
            return step.form == Form::Unknown || name == symbols_.scalars.end()
                       ? indexOf({})
                       : LinearIndex{{}, Size::named(name->second)};
        }
        const auto number = static_cast<std::size_t>(step.value);
        const Symbols::Axis& axis = symbols_.axes.at(number);
        switch (step.form) {
            case Form::GlobalId:
                return indexOf({.sort = Term::Sort::GlobalId, .axis = number, .high = axis.ids - 1});
            case Form::GroupId:
                return indexOf({.sort = Term::Sort::GroupId, .axis = number, .high = axis.groups - 1});
            case Form::LocalId:
                return indexOf({.sort = Term::Sort::LocalId, .axis = number, .high = axis.local - 1});
            default:
                return {{},
                        step.form == Form::GlobalSize ? axis.global
                                                      : (step.form == Form::LocalSize ? axis.local : axis.groups)};
        }
    }

    LinearIndex load(const FormulaStep& step, const LinearIndex& address, const LinearIndex& size, ContentsUse use) {
        const auto contents =
            symbols_.contentsAt(static_cast<int>(step.value), address.offset.addend(), size.offset.addend());
        if (!contents) {
            return indexOf({});
        }
        ContentsUse& known = remarks_.uses[*contents];
        known = std::max(known, isFixed(address) ? ContentsUse::Size : use);
        const Size largest = symbols_.largestOf(*contents);
        return isFixed(address) ? LinearIndex{{}, largest}
                                : indexOf({.sort = Term::Sort::Loaded,
                                           .high = largest,
                                           .contents = *contents,
                                           .loadedAt = address.offset});
    }

    LinearIndex combine(const FormulaStep& step, LinearIndex left, const LinearIndex& right, const LinearIndex& third) {
        switch (step.form) {
            case Form::Add:
            case Form::Subtract: {
                const LinearIndex more = scaled(right, step.form == Form::Add ? 1 : -1);
                left.terms.insert(left.terms.end(), more.terms.begin(), more.terms.end());
                return {std::move(left.terms), left.offset + more.offset};
            }
            case Form::Multiply:
                return isFixed(right) ? scaled(left, right.offset)
                                      : (isFixed(left) ? scaled(right, left.offset) : indexOf({}));
            case Form::Divide:
            case Form::Remainder:
                return divided(left, right, step.form == Form::Remainder);
            case Form::AtMost:
                return isFixed(left) ? left : limited(left, right, step.isSuspect, true);
            case Form::AtLeast:
                if (isOneTerm(left) && left.offset == 0 && isFixed(right)) {
                    left.terms.front().low = right.offset;
                }
                return left;
            case Form::Counter:
                return counter(left, right, third, step.isSuspect);
            default:
                return oneOf(step.form, left, right);
        }
    }

    LinearIndex divided(const LinearIndex& dividend, const LinearIndex& by, bool isRemainder) {
        if (!isFixed(by)) {
            const auto end = highest(isRemainder ? by : dividend);
            return indexOf({.high = end && isRemainder ? *end - 1 : end});
        }
        const Size& divisor = by.offset;
        const bool isOfPart =
            dividend.offset == symbols_.axes[0].local || std::ranges::any_of(dividend.terms, [&](const Term& term) {
                return dividend.terms.size() == 1 &&
                       (term.sort == Term::Sort::LocalId || (term.sort == Term::Sort::Loaded && !isRemainder));
            });
        (isOfPart ? remarks_.parts : (isFixed(dividend) ? remarks_.shares : remarks_.extents)).merge(divisor.names());
        if (isFixed(dividend) && !isRemainder) {
            remarks_.divisions.emplace_back(dividend.offset, divisor);
            return {{}, Size::quotient(dividend.offset, divisor)};
        }
        if (isRemainder) {
            return indexOf({.high = divisor - 1, .isLimited = true});
        }
        Term term = composite(dividend);
        term.divisor = divisor;
        term.step = 1;
        term.low = 0;
        term.high = term.high ? std::optional(Size::quotient(*term.high + 1, divisor, true) - 1) : std::nullopt;
        return divisor == 1 ? dividend : indexOf(term);
    }

    LinearIndex counter(const LinearIndex& first, const LinearIndex& last, const LinearIndex& increase,
                        bool isInclusive) {
        Term term = composite(first);
        term.sort = Term::Sort::Counter;
        term.high.reset();
        term.increase = isFixed(increase) && increase.offset != 0 ? increase.offset : 1;
        term.step = Size::commonFactor(term.step, term.increase);
        remarks_.shares.merge(term.increase.names());
        return limited(indexOf(term), last, isInclusive, true);
    }

    void noteOffsets(const Term& running, const LinearIndex& edge) {
        const Term& end = edge.terms.front();
        for (const Term& start : running.parts) {
            if (start.sort == Term::Sort::Loaded && end.sort == Term::Sort::Loaded && start.contents == end.contents &&
                start.loadedAt != end.loadedAt) {
                remarks_.uses[end.contents] = ContentsUse::Offsets;
            }
        }
    }

    LinearIndex limited(const LinearIndex& value, const LinearIndex& edge, bool isInclusive, bool isTested) {
        const Term* own = isOneTerm(value) && value.offset == 0 ? &value.terms.front() : nullptr;
        Term term = own != nullptr && (own->isLimited || own->sort == Term::Sort::Counter) ? *own : composite(value);
        if (isOneTerm(edge)) {
            noteOffsets(term, edge);
        }
        std::optional<Size> high = highest(edge);
        const bool isStated = isFixed(edge) || (isOneTerm(edge) && edge.terms.front().isLimited);
        if (high && isInclusive && high->isProduct() && high->coefficient() == 1 && term.low == 0 &&
            !symbols_.lastIndices.contains(high->name())) {
            high = *high - 1;
        }
        if (!high || (!isStated && term.high && term.high->at() <= high->at())) {
            return value;
        }
        remarks_.extents.merge(high->names());
        remarks_.exactLimits.insert((*high + 1).name());
        if (term.isLimited && term.high->number().has_value() == high->number().has_value()) {
            high = Size::extreme("min", *term.high + 1, *high + 1) - 1;
        } else if (term.isLimited && high->number()) {
            high = term.high;
        }
        term.high = high;
        term.isLimited = term.isLimited || isStated;
        term.isTested = term.isTested || isTested;
        return indexOf(term);
    }

    /// Of `min`, `max` and `?:`. They mostly keep an index off an edge, so the plainest operand tells its range.
    LinearIndex oneOf(Form form, const LinearIndex& one, const LinearIndex& other) {
        if (isFixed(one) && isFixed(other)) {
            return {{}, Size::extreme(form == Form::Least ? "min" : "max", one.offset, other.offset)};
        }
        const auto intricacy = [](const LinearIndex& index) {
            return std::tuple(isFixed(index), !highest(index), index.terms.size(), index.offset.names().size(),
                              index.offset != 0);
        };
        const bool isFirstPlainer = intricacy(one) <= intricacy(other);
        const LinearIndex& plain = isFirstPlainer ? one : other;
        const LinearIndex& edge = isFirstPlainer ? other : one;
        const bool isLastIndex = isFixed(edge) && (edge.offset + 1).isProduct() && edge.offset.coefficient() > 0;
        return form == Form::Least || (form == Form::Either && isLastIndex) ? limited(plain, edge, false, false)
                                                                            : plain;
    }

    const IndexFormula& formula_;
    const Symbols& symbols_;
    IndexRemarks& remarks_;
    std::size_t next_;
};

}  // namespace

LinearIndex readIndex(const IndexFormula& formula, const Symbols& symbols, IndexRemarks& remarks) {
    return IndexReader(formula, symbols, remarks).read(ContentsUse::Index);
}

void applyTest(const Term& tested, LinearIndex& index) {
    if (tested.parts.size() < 2 || tested.sort != Term::Sort::Composite) {
        return;
    }
    for (const Term& first : index.terms) {
        const Size factor = first.stride.over(tested.parts.front().stride).value_or(0);
        std::vector<Term> others = index.terms;
        const auto remove = [&](Term part) {
            part.stride = part.stride * factor;
            return std::erase(others, part) == 1;
        };
        if (std::ranges::all_of(tested.parts, remove)) {
            others.push_back(tested);
            others.back().stride = factor;
            index = {std::move(others), index.offset - tested.partsOffset * factor};
            return;
        }
    }
}

std::optional<Size> highestOf(const std::vector<Term>& terms) {
    Size sum;
    for (const Term& term : terms) {
        const bool rises = term.stride.coefficient() > 0;
        if (rises && !term.high) {
            return std::nullopt;
        }
        sum = sum + term.stride * (rises ? *term.high : term.low);
    }
    return sum;
}

std::vector<Term> partsOf(const std::vector<Term>& terms) {
    std::vector<Term> all;
    for (const Term& term : terms) {
        all.push_back(term);
        for (Term part : partsOf(term.parts)) {
            part.stride = part.stride * term.stride;
            part.divisor = part.divisor * term.divisor;
            all.push_back(std::move(part));
        }
    }
    return all;
}

}  // namespace clcheck::init
