#include "reports/device_differences.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "core/data/array_values.hpp"
#include "core/support/text.hpp"
#include "reports/condense.hpp"
#include "reports/patches.hpp"

namespace clcheck {
namespace {

struct DifferenceTally {
    std::uint64_t compared = 0;
    std::uint64_t differing = 0;
    double largest = 0;
    std::string largestText;
};

void tallyPatch(const OutputComparison& output, const Patch& first, const Patch& second, DifferenceTally& tally) {
    const ElementType type = output.actual.type;
    const Grid& grid = output.excerpt->grid;
    const std::string firstBytes = actualBytesOf(first, type.size() * grid.channels);
    const std::string secondBytes = actualBytesOf(second, type.size() * grid.channels);
    const ArrayValues firstValues(firstBytes.data(), type.scalar);
    const ArrayValues secondValues(secondBytes.data(), type.scalar);
    const std::size_t elements = std::min(firstBytes.size(), secondBytes.size()) / type.size();
    tally.compared += elements;
    for (std::size_t element = 0; element < elements; ++element) {
        bool differs = false;
        for (unsigned lane = 0; lane < type.lanes; ++lane) {
            const std::size_t index = element * type.storedLanes() + lane;
            const double distance = firstValues.distanceTo(secondValues, index);
            differs = differs || distance > 0;
            if (distance > tally.largest) {
                const std::size_t cell =
                    grid.cellAt(first.origin) + grid.cellAt(Grid{first.size}.pointOf(element / grid.channels));
                tally.largest = distance;
                tally.largestText =
                    fmt::format("{} against {} at {}", firstValues.text(index), secondValues.text(index),
                                subscriptsOf(cell * grid.channels + element % grid.channels, output.actual.shape));
            }
        }
        tally.differing += differs ? 1 : 0;
    }
}

/// As far as both excerpts hold the values in full detail.
DifferenceTally tallyDifferences(const OutputComparison& first, const OutputComparison& second) {
    constexpr GridPoint fullDetail{1, 1, 1};
    DifferenceTally tally;
    for (const Patch& mine : first.excerpt->patches) {
        for (const Patch& theirs : second.excerpt->patches) {
            if (mine.step == fullDetail && theirs.step == fullDetail && mine.origin == theirs.origin &&
                mine.size == theirs.size) {
                tallyPatch(first, mine, theirs, tally);
            }
        }
    }
    return tally;
}

/// Two drivers give one processor much the same name.
std::string deviceBeside(const RunResult& run, const RunResult& other) {
    return run.driver.empty() || run.driver == other.driver ? run.device : run.driver;
}

std::string standingOf(const OutputComparison& output, const std::string& device) {
    return output.mismatches == 0 ? fmt::format("right on {}", device)
                                  : fmt::format("{} wrong on {}", grouped(output.mismatches), device);
}

/// Empty when the outputs agree, which NaNs with different bits do.
std::string describeDifference(const OutputComparison& first, const RunResult& firstRun, const OutputComparison& second,
                               const RunResult& secondRun) {
    const OutputExcerpt& excerpt = *first.excerpt;
    if (excerpt.digest == second.excerpt->digest || excerpt.digest.empty() || second.excerpt->digest.empty()) {
        return {};
    }
    const DifferenceTally tally = tallyDifferences(first, second);
    const bool sawAll = tally.compared == excerpt.grid.cells() * excerpt.grid.channels;
    if (sawAll && tally.differing == 0) {
        return {};
    }
    const std::string firstDevice = deviceBeside(firstRun, secondRun);
    const std::string secondDevice = deviceBeside(secondRun, firstRun);
    std::string text = fmt::format("`{}` differs between {} and {}", first.name, firstDevice, secondDevice);
    if (tally.differing > 0) {
        text += fmt::format(" in {}{}, by as much as {}", sawAll ? "" : "at least ",
                            counted(tally.differing, "element"), tally.largestText);
    }
    if (!excerpt.hasExpected) {
        return text;
    }
    if (first.mismatches + second.mismatches == 0) {
        return text + "; both are within the tolerance";
    }
    return fmt::format("{}; {}, {}", text, standingOf(first, firstDevice), standingOf(second, secondDevice));
}

}  // namespace

std::vector<DeviceDifference> findDeviceDifferences(std::span<const RunResult> runs) {
    using Key = std::tuple<std::string, std::string, std::string, std::string, std::string, std::vector<std::size_t>>;
    std::map<Key, std::pair<std::size_t, const OutputComparison*>> firsts;
    std::vector<DeviceDifference> differences;
    for (std::size_t index = 0; index < runs.size(); ++index) {
        const RunResult& run = runs[index];
        for (const OutputComparison& output : run.outputs) {
            const Key key{run.caseName,       run.variant, run.inputs, output.name, output.actual.type.name(),
                          output.actual.shape};
            const auto [firstIndex, first] = firsts.try_emplace(key, index, &output).first->second;
            if (runs[firstIndex].device == run.device && runs[firstIndex].driver == run.driver) {
                continue;
            }
            std::string message = describeDifference(condensed(*first, OutputDetail::Pictures), runs[firstIndex],
                                                     condensed(output, OutputDetail::Pictures), run);
            if (!message.empty()) {
                differences.push_back({firstIndex, index, output.name, std::move(message)});
            }
        }
    }
    return differences;
}

}  // namespace clcheck
