#include "reports/patches.hpp"

#include <algorithm>
#include <cstring>
#include <functional>

#include "reports/encodings.hpp"

namespace clcheck {
namespace {

constexpr std::size_t mebibyte = 1 << 20;

struct PatchBudget {
    std::size_t compressed;
    std::size_t raw;  ///< Bounds the time, where the data compresses well.
};
constexpr PatchBudget faultyOutputBudget{8 * mebibyte, 48 * mebibyte};
constexpr PatchBudget cleanOutputBudget{mebibyte, 4 * mebibyte};

std::size_t divideUp(std::size_t value, std::size_t divisor) {
    return (value + divisor - 1) / divisor;
}

std::size_t volumeOf(const GridPoint& size) {
    return size[0] * size[1] * size[2];
}

GridPoint blocksIn(const GridPoint& extent, const GridPoint& block) {
    return {divideUp(extent[0], block[0]), divideUp(extent[1], block[1]), divideUp(extent[2], block[2])};
}

GridPoint scaledBy(const GridPoint& point, const GridPoint& step) {
    return {point[0] * step[0], point[1] * step[1], point[2] * step[2]};
}

class PatchCutter {
public:
    PatchCutter(const OutputComparison& output, const OutputExcerpt& excerpt)
        : output_(output),
          excerpt_(excerpt),
          grid_(excerpt.grid),
          cellSize_(output.actual.type.size() * grid_.channels) {}

    [[nodiscard]] std::vector<Patch> cut() const {
        const GridPoint step = overviewStep();
        std::vector<Patch> patches{overview(step)};
        if (volumeOf(step) == 1) {
            return patches;
        }
        const PatchBudget budget = output_.mismatches + excerpt_.unwritten > 0 ? faultyOutputBudget : cleanOutputBudget;
        PatchBudget spent{0, 0};
        for (const GridPoint& origin : tilesByInterest()) {
            if (spent.compressed >= budget.compressed || spent.raw >= budget.raw) {
                break;
            }
            const Patch& patch = patches.emplace_back(tile(origin));
            spent.compressed += patch.expected.size() + patch.actual.size() + patch.states.size();
            spent.raw += volumeOf(patch.size) * cellSize_;
        }
        return patches;
    }

private:
    static constexpr std::size_t noCell = SIZE_MAX;

    [[nodiscard]] GridPoint overviewStep() const {
        // A few slices are usually colour planes, and none should be skipped.
        constexpr std::size_t slicesAlwaysKept = 16;
        const std::size_t mostSamples = std::min<std::size_t>(512 * 512, 2 * mebibyte / cellSize_);
        GridPoint step{1, 1, 1};
        for (std::size_t size = 2; volumeOf(blocksIn(grid_.extent, step)) > mostSamples; ++size) {
            step = {grid_.depth() > slicesAlwaysKept ? std::min(size, grid_.depth()) : 1,
                    std::min(size, grid_.height()), std::min(size, grid_.width())};
        }
        return step;
    }

    [[nodiscard]] GridPoint tileSize() const {
        const std::size_t cells = cellSize_ <= 4 ? 256 * 256 : 128 * 128;
        const std::size_t side = cellSize_ <= 4 ? 256 : 128;
        const std::size_t width = std::min(grid_.width(), cells / std::min(grid_.height(), side));
        const std::size_t height = std::min(grid_.height(), cells / width);
        return {std::min(grid_.depth(), cells / width / height), height, width};
    }

    /// For each block of the grid, a cell of it that is wrong or unwritten, or noCell.
    [[nodiscard]] std::vector<std::size_t> faultPerBlock(const GridPoint& block) const {
        const Grid blocks{blocksIn(grid_.extent, block)};
        std::vector<std::size_t> faults(blocks.cells(), noCell);
        for (const auto* mask : {&output_.wrong, &output_.unwritten}) {
            for (std::size_t row = 0; row < grid_.depth() * grid_.height() && !mask->empty(); ++row) {
                const std::size_t first =
                    blocks.cellAt({row / grid_.height() / block[0], row % grid_.height() / block[1], 0});
                for (std::size_t column = 0; column < blocks.width(); ++column) {
                    if (faults[first + column] == noCell) {
                        faults[first + column] = faultInRow(*mask, row, column * block[2], block[2]);
                    }
                }
            }
        }
        return faults;
    }

    [[nodiscard]] std::size_t faultInRow(const std::vector<std::uint8_t>& mask, std::size_t row, std::size_t column,
                                         std::size_t length) const {
        const std::uint8_t* start = &mask[(row * grid_.width() + column) * grid_.channels];
        const void* found = std::memchr(start, 1, std::min(length, grid_.width() - column) * grid_.channels);
        return found == nullptr ? noCell : (static_cast<const std::uint8_t*>(found) - mask.data()) / grid_.channels;
    }

    [[nodiscard]] std::vector<GridPoint> tilesByInterest() const {
        const GridPoint size = tileSize();
        const Grid tiles{blocksIn(grid_.extent, size)};
        std::vector<std::pair<int, GridPoint>> ranked;
        for (const std::size_t fault : faultPerBlock(size)) {
            ranked.emplace_back(fault == noCell ? 2 : 1, scaledBy(tiles.pointOf(ranked.size()), size));
        }
        for (const std::size_t landmark : excerpt_.landmarks) {
            const GridPoint point = grid_.pointOf(landmark / grid_.channels);
            ranked[tiles.cellAt({point[0] / size[0], point[1] / size[1], point[2] / size[2]})].first = 0;
        }
        std::sort(ranked.begin(), ranked.end());
        std::vector<GridPoint> origins(ranked.size());
        std::transform(ranked.begin(), ranked.end(), origins.begin(), [](const auto& entry) { return entry.second; });
        return origins;
    }

    [[nodiscard]] Patch overview(const GridPoint& step) const {
        const Grid samples{blocksIn(grid_.extent, step)};
        std::vector<std::size_t> cells = faultPerBlock(step);
        for (std::size_t sample = 0; sample < cells.size(); ++sample) {
            if (cells[sample] == noCell) {
                cells[sample] = grid_.cellAt(scaledBy(samples.pointOf(sample), step));
            }
        }
        return filled({.size = samples.extent, .step = step}, cells, 1);
    }

    [[nodiscard]] Patch tile(const GridPoint& origin) const {
        GridPoint size = tileSize();
        for (std::size_t axis = 0; axis < size.size(); ++axis) {
            size[axis] = std::min(size[axis], grid_.extent[axis] - origin[axis]);
        }
        std::vector<std::size_t> rowStarts(size[0] * size[1]);
        for (std::size_t row = 0; row < rowStarts.size(); ++row) {
            rowStarts[row] = grid_.cellAt({origin[0] + row / size[1], origin[1] + row % size[1], origin[2]});
        }
        return filled({.origin = origin, .size = size}, rowStarts, size[2]);
    }

    /// The patch with the data of `length` cells from each of `starts`.
    [[nodiscard]] Patch filled(Patch patch, const std::vector<std::size_t>& starts, std::size_t length) const {
        const auto gather = [&](const auto& source, std::size_t perCell) {
            std::string bytes(starts.size() * length * perCell, '\0');
            for (std::size_t run = 0; run < starts.size() && !source.empty(); ++run) {
                std::memcpy(&bytes[run * length * perCell], &source[starts[run] * perCell], length * perCell);
            }
            return bytes;
        };
        std::string actual = gather(output_.actual.bytes, cellSize_);
        if (excerpt_.hasExpected) {
            const std::string expected = gather(output_.expected.bytes, cellSize_);
            std::transform(actual.begin(), actual.end(), expected.begin(), actual.begin(), std::bit_xor<char>());
            patch.expected = compressBytes(expected);
        }
        patch.actual = compressBytes(actual);
        std::string states = gather(output_.wrong, grid_.channels);
        const std::string unwritten = gather(output_.unwritten, grid_.channels);
        std::transform(states.begin(), states.end(), unwritten.begin(), states.begin(),
                       [](char isWrong, char isUnwritten) { return static_cast<char>(isWrong + 2 * isUnwritten); });
        patch.states = compressBytes(states);
        return patch;
    }

    const OutputComparison& output_;
    const OutputExcerpt& excerpt_;
    Grid grid_;
    std::size_t cellSize_;
};

}  // namespace

std::vector<Patch> cutPatches(const OutputComparison& output, const OutputExcerpt& excerpt) {
    return PatchCutter(output, excerpt).cut();
}

std::string actualBytesOf(const Patch& patch, std::size_t cellSize) {
    const std::size_t size = Grid{patch.size}.cells() * cellSize;
    std::string actual = decompressBytes(patch.actual, size).value_or("");
    const std::string expected = decompressBytes(patch.expected, size).value_or("");
    if (actual.size() == expected.size()) {
        std::transform(actual.begin(), actual.end(), expected.begin(), actual.begin(), std::bit_xor<char>());
    }
    return actual;
}

}  // namespace clcheck
