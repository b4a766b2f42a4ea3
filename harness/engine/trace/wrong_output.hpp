#pragma once

#include "diagnose/trace/element_trace.hpp"
#include "diagnose/trace/suspect_lines.hpp"
#include "engine/trace/element_name.hpp"
#include "engine/trace/traced_replays.hpp"

namespace clcheck {

/// An output that differs from what is expected, with who stored its elements.
class WrongOutput {
public:
    WrongOutput(const OutputComparison& output, const RecordedBuffer& buffer, const BufferState& state);

    [[nodiscard]] ValuePlace worst() const { return worst_; }
    [[nodiscard]] ValuePlace first() const { return first_; }
    [[nodiscard]] std::size_t byteOf(ValuePlace place) const;
    [[nodiscard]] trace::StoredElement elementAt(ValuePlace place) const;
    /// How many wrong elements no launch has stored.
    [[nodiscard]] std::size_t unstored() const { return output_.mismatches - wrong_.size(); }
    /// Whether most of those that were stored are about as wrong in the state's contents.
    [[nodiscard]] bool isReplayed() const;
    /// The stores to the worst elements, to random wrong ones and to random right ones. The worst comes first.
    [[nodiscard]] trace::Sample sample() const;
    /// For an output without right elements: the worst against those that are nearly right. Empty if all are alike.
    [[nodiscard]] trace::Sample sampleByDegree() const;

private:
    struct Miss {
        ValuePlace place;
        double error = 0;
    };

    [[nodiscard]] Miss missAt(std::size_t element) const;
    [[nodiscard]] double relativeError(const Miss& miss) const;
    [[nodiscard]] trace::Moment writerOf(ValuePlace place) const;

    const OutputComparison& output_;
    const BufferState& state_;
    ValueGrid grid_;
    ValuePlace worst_;
    ValuePlace first_;
    std::vector<Miss> wrong_;  ///< Those that were stored, the worst first.
    std::vector<std::size_t> right_;
};

/// `contents` gives the value, and `state` its store.
trace::StoredElement storedElement(const std::string& bufferName, const ValueGrid& grid, ValuePlace place,
                                   const std::vector<std::byte>& contents, const BufferState& state);

}  // namespace clcheck
