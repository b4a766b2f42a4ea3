#include "core/data/grid.hpp"

#include <algorithm>

namespace clcheck {

Grid gridOf(const Array& array) {
    constexpr std::size_t mostChannels = 4;
    // A small matrix is not a list of short vectors.
    constexpr std::size_t fewestCellsWithChannels = 17;
    std::vector<std::size_t> shape = array.shape.empty() ? std::vector{array.elementCount()} : array.shape;
    Grid grid;
    const bool isImage = shape.size() >= 3;
    const bool isList = shape.size() == 2 && shape.front() >= fewestCellsWithChannels;
    if ((isImage || isList) && shape.back() <= mostChannels) {
        grid.channels = shape.back();
        shape.pop_back();
    }
    for (std::size_t fromEnd = 0; fromEnd < shape.size(); ++fromEnd) {
        grid.extent[2 - std::min<std::size_t>(fromEnd, 2)] *= shape[shape.size() - 1 - fromEnd];
    }
    return grid;
}

std::string subscriptsOf(std::size_t index, const std::vector<std::size_t>& shape) {
    std::string text = "]";
    for (std::size_t dimension = shape.size(); dimension > 1; --dimension) {
        const std::size_t size = std::max<std::size_t>(shape[dimension - 1], 1);
        text.insert(0, ", " + std::to_string(index % size));
        index /= size;
    }
    return "[" + std::to_string(index) + text;
}

}  // namespace clcheck
