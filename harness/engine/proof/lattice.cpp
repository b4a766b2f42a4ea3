#include "engine/proof/lattice.hpp"

namespace clcheck::proof {
namespace {

// Each symbol of a form can move the bytes by this, and they still stay clear of both ends.
constexpr Interval nearOrigin{-(Wide{1} << 52), Wide{1} << 52};

std::optional<Region> repeated(const Region& bytes, std::size_t stride, std::size_t count, std::size_t mostSpans) {
    if (const Rows* rows = bytes.rows(); rows != nullptr && (rows->count == 1 || rows->count * rows->step == stride)) {
        return Region(rows->first, rows->count * count, rows->count == 1 ? stride : rows->step);
    }
    if (saturatingProduct(bytes.spanCount(), count) > mostSpans) {
        return std::nullopt;
    }
    Region all = bytes;
    for (std::size_t copy = 1; copy < count; ++copy) {
        bytes.forEachSpan([&](Span span) { all.add({span.begin + copy * stride, span.end + copy * stride}); });
    }
    return all;
}

}  // namespace

std::optional<Region> Lattice::spanAt(Wide begin, Wide end) {
    if (!Interval{begin, end}.within(nearOrigin)) {
        return std::nullopt;
    }
    return Region(Span{static_cast<std::size_t>(origin + begin), static_cast<std::size_t>(origin + end)});
}

void Lattice::spread(std::int64_t factor, const Interval& range) {
    const Interval moves = range.times(factor);
    isTooFar_ = isTooFar_ || !moves.within(nearOrigin);
    if (isTooFar_) {
        return;
    }
    if (moves.low != 0) {
        bytes_ = bytes_.shiftedBy(static_cast<std::size_t>(moves.low));
    }
    if (!range.isPoint()) {
        const Repetition repetition{static_cast<std::size_t>(std::abs(factor)),
                                    static_cast<std::size_t>(range.high - range.low + 1)};
        repetitions_.insert(std::ranges::upper_bound(repetitions_, repetition), repetition);
    }
}

bool Lattice::fold() {
    const std::size_t before = repetitions_.size();
    while (!repetitions_.empty() && bytes_.spanCount() == 1 && repetitions_.front().stride <= bytes_.hull().size()) {
        const auto [stride, count] = repetitions_.front();
        bytes_.add({bytes_.hull().begin, bytes_.hull().end + stride * (count - 1)});
        repetitions_.erase(repetitions_.begin());
    }
    return repetitions_.size() != before;
}

std::optional<Region> Lattice::unionOf(std::vector<Lattice> lattices, std::size_t mostSpans) {
    if (std::ranges::any_of(lattices, &Lattice::isTooFar_)) {
        return std::nullopt;
    }
    std::ranges::for_each(lattices, &Lattice::fold);
    // The parts of a row, or the members of a struct, often join up before any is repeated.
    for (bool hasFolded = lattices.size() > 1; std::exchange(hasFolded, false);) {
        std::ranges::sort(lattices, {}, &Lattice::repetitions_);
        std::vector<Lattice> joined;
        for (Lattice& lattice : lattices) {
            if (!joined.empty() && joined.back().repetitions_ == lattice.repetitions_) {
                joined.back().bytes_.add(lattice.bytes_);
            } else {
                joined.push_back(std::move(lattice));
            }
        }
        lattices = std::move(joined);
        for (Lattice& lattice : lattices) {
            hasFolded = lattice.fold() || hasFolded;
        }
    }
    Region all;
    for (Lattice& lattice : lattices) {
        for (; !lattice.repetitions_.empty(); lattice.fold()) {
            const auto [stride, count] = lattice.repetitions_.front();
            auto bytes = repeated(lattice.bytes_, stride, count, mostSpans);
            if (!bytes) {
                return std::nullopt;
            }
            lattice.bytes_ = std::move(*bytes);
            lattice.repetitions_.erase(lattice.repetitions_.begin());
        }
        if (!all.joinsAtOnce(lattice.bytes_) && all.spanCount() + lattice.bytes_.spanCount() > mostSpans) {
            return std::nullopt;
        }
        all.add(lattice.bytes_);
    }
    return all;
}

}  // namespace clcheck::proof
