#pragma once

#include <span>

#include "cases/read/make_buffer.hpp"
#include "diagnose/compare/value_grid.hpp"

namespace clcheck::fix {

/// Measures how far a buffer is from its expected contents.
class Closeness {
public:
    /// A float for which the case states no tolerance may be off by `margin` times the default.
    Closeness(const RecordedBuffer& buffer, double margin);

    /// Takes what `Judge::roomForEdits` gives.
    void allow(std::vector<double> room) { room_ = std::move(room); }

    /// From 0, when every value is within the tolerance, to 1. A wrong value counts half at least, so that being right
    /// more often weighs more than being nearly right. Adds a sample of the differences to `residuals`.
    double loss(std::span<const std::byte> actual, std::vector<double>& residuals) const;

private:
    [[nodiscard]] bool isRounding(double difference, double wanted, std::size_t slot, std::size_t scalar) const;

    Array expected_;
    ValueGrid grid_;
    std::vector<Tolerance> limits_;  ///< By slot.
    double margin_;                  ///< 0 where no tolerance is derived.
    std::vector<double> room_;
};

}  // namespace clcheck::fix
