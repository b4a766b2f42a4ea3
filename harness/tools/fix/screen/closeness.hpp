#pragma once

#include <span>

#include "cases/read/make_buffer.hpp"
#include "diagnose/compare/value_grid.hpp"

namespace clcheck::fix {

/// Measures how far a buffer is from its expected contents.
class Closeness {
public:
    explicit Closeness(const RecordedBuffer& buffer);

    /// From 0, when every value is within the tolerance, to 1. A wrong value counts half at least, so that being right
    /// more often weighs more than being nearly right. Adds a sample of the differences to `residuals`.
    double loss(std::span<const std::byte> actual, std::vector<double>& residuals) const;

private:
    Array expected_;
    ValueGrid grid_;
    std::vector<Tolerance> limits_;  ///< By slot.
};

}  // namespace clcheck::fix
