#include "cases/write/infer/row_strides.hpp"

#include <algorithm>
#include <cmath>

#include "cases/write/infer/index_terms.hpp"
#include "diagnose/advice/formula_reach.hpp"

namespace clcheck {
namespace {

/// The terms of an index that move along one dimension.
struct Dimension {
    IndexTerm finest;
    double span = 0;  ///< In bytes, from its first value to its last.
    bool followsId = false;
};

/// Terms belong together if their strides have the same scalars or, without any, if they follow the same global id.
std::vector<Dimension> dimensionsOf(const IndexFormula& offset, const LaunchSizes& launch) {
    std::map<std::pair<std::multiset<int>, std::set<int>>, Dimension> byKey;
    for (IndexTerm term : termsOf(offset, launch)) {
        term.stride = std::abs(term.stride);
        term.constant = std::abs(term.constant);
        const std::set<int> axes = valuesOfSteps(term.varying, FormulaStep::Form::GlobalId);
        const Reach reach = strictReachOf(term.varying, launch).value_or(Reach{});
        Dimension& dimension =
            byKey.try_emplace({term.scalars, term.scalars.empty() ? axes : std::set<int>{}}, Dimension{term})
                .first->second;
        dimension.finest = term.stride < dimension.finest.stride ? term : dimension.finest;
        dimension.span += term.stride * static_cast<double>(reach.highest - reach.lowest);
        dimension.followsId = dimension.followsId || !axes.empty();
    }
    std::vector<Dimension> dimensions;
    for (const auto& [key, dimension] : byKey) {
        if (!dimensions.empty() && dimensions.back().finest.stride == dimension.finest.stride) {
            dimensions.back().span += dimension.span;
        } else {
            dimensions.push_back(dimension);
        }
    }
    std::ranges::sort(dimensions, {}, [](const Dimension& dimension) { return dimension.finest.stride; });
    return dimensions;
}

/// In bytes, of the rows that `outer` steps over and `inner` runs along. 0 if they are no rows.
double rowLengthOf(const Dimension& outer, const Dimension& inner, double elementSize) {
    const IndexTerm& term = outer.finest;
    if (term.scalars.empty()) {
        // Other constants are as often the steps of a window or a tile.
        return outer.followsId && inner.span < term.stride && 2 * inner.span >= term.stride ? term.stride : 0;
    }
    // A loop that steps by the launch's size only shares out the work.
    if (term.scalars.contains(IndexTerm::otherSize) && !outer.followsId) {
        return 0;
    }
    // As in `2 * y * width + x`, which leaves rows out.
    const double single = term.stride / term.constant * elementSize;
    const double row =
        inner.finest.scalars.empty() && inner.span < single && single < term.stride ? single : term.stride;
    if (row > single && inner.finest.scalars.empty() && 2 * inner.span < row) {
        return 0;
    }
    // An id may run over the edge, by a halo or by mistake.
    return inner.span > 0 && inner.span < (inner.followsId ? 2 * row : row) ? row : 0;
}

RowStrides stridesOf(const IndexFormula& offset, const LaunchSizes& launch, double elementSize) {
    const std::vector<Dimension> dimensions = dimensionsOf(offset, launch);
    if (dimensions.size() < 2 || !dimensions.front().finest.scalars.empty()) {
        return {};
    }
    RowStrides strides;
    for (std::size_t outer = dimensions.size() - 1; outer > 0; --outer) {
        const double row = rowLengthOf(dimensions[outer], dimensions[outer - 1], elementSize);
        if (row == 0) {
            return {};
        }
        strides.push_back({static_cast<std::size_t>(row), dimensions[outer].finest.scalars});
    }
    // As in `(y * width + x) * 3 + 1`.
    const IndexTerm& row = dimensions[1].finest;
    const double pixel = dimensions.front().finest.stride;
    if (!row.scalars.empty() && pixel > elementSize && pixel == row.constant &&
        static_cast<double>(strides.back().bytes) == row.stride) {
        strides.push_back({static_cast<std::size_t>(pixel)});
    }
    return strides;
}

}  // namespace

std::vector<RowStrides> layoutsOfArgument(const KernelStudy& study, const RecordedLaunch& launch,
                                          std::size_t argument) {
    const LaunchSizes sizes = sizesOfLaunch(launch);
    const auto elementSize =
        static_cast<double>(std::max<std::size_t>(launch.signature.parameters[argument].type.size, 1));
    std::vector<RowStrides> layouts;
    for (const StudiedAccess& access : study.accesses) {
        const RowStrides strides = access.parameter == static_cast<int>(argument)
                                       ? stridesOf(access.offset, sizes, elementSize)
                                       : RowStrides{};
        if (!strides.empty() && std::ranges::count(layouts, strides) == 0) {
            layouts.push_back(strides);
        }
    }
    return layouts;
}

Shape shapeWith(const RowStrides& strides, std::size_t bytes, std::size_t elementSize) {
    Shape shape;
    for (const RowStride& stride : strides) {
        if (bytes % stride.bytes != 0 || stride.bytes % elementSize != 0) {
            return {};
        }
        shape.push_back(bytes / stride.bytes);
        bytes = stride.bytes;
    }
    shape.push_back(bytes / elementSize);
    return shape;
}

}  // namespace clcheck
