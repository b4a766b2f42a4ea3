#pragma once

#include "core/protocol/kernel_slice.hpp"
#include "engine/proof/domain.hpp"
#include "engine/proof/launch_parts.hpp"

namespace clcheck::proof {

/// Arithmetic on affine forms. What is no such form becomes a new symbol.
class Integers {
public:
    /// If `maySplit`, a division that would be exact with other digits throws DigitSplit.
    Integers(Symbols& symbols, const LaunchPart& part, bool maySplit)
        : symbols_(symbols), part_(part), maySplit_(maySplit) {}

    Affine unknown(const Interval& range);
    /// `base` plus a multiple of `unit` within `range`, such that the sum is within `total`.
    Affine unknown(const Affine& base, const Interval& range, const Interval& total, std::int64_t unit = 1);
    /// Of an operation with two operands, which must live as long as the symbols.
    Affine apply(slice::Op op, const Affine& left, const Affine& right, const Domain& domain);
    Affine absolute(const Affine& value, const Domain& domain);
    /// For a value that does not fit the type.
    Affine wrap(const Affine& value, Scalar type, const Domain& domain);

private:
    struct Quotient {
        Affine dividend;
        Wide divisor = 1;
        Symbol symbol = 0;
    };

    Affine kept(Affine form, const Domain& domain);
    Affine multiply(const Affine& left, const Affine& right, const Domain& domain);
    Affine divide(slice::Op op, const Affine& left, const Affine& right, const Domain& domain);
    Affine floorQuotient(const Affine& dividend, Wide divisor, const Domain& domain);
    Affine modulo(const Affine& dividend, Wide divisor, const Domain& domain);
    void askForSplit(const Affine& dividend, Wide divisor) const;
    Affine shift(slice::Op op, const Affine& left, const Affine& right, const Domain& domain);
    Affine combineBits(slice::Op op, const Affine& left, const Affine& right, const Domain& domain);
    std::optional<Affine> masked(const Affine& value, Wide mask, const Domain& domain);
    Affine choose(bool isLeast, const Affine& left, const Affine& right, const Domain& domain);

    Symbols& symbols_;
    const LaunchPart& part_;
    bool maySplit_;
    std::vector<Quotient> quotients_;
};

}  // namespace clcheck::proof
