#include "engine/checked/line_coverage.hpp"

#include <algorithm>
#include <functional>
#include <map>

namespace clcheck {
namespace {

/// A line with several marks ran as often as the one that ran most.
std::vector<LineCoverage> linesOf(const CoverageMap& map, const std::function<std::uint64_t(unsigned)>& countOfMark) {
    const auto countOf = [&](unsigned mark) {
        return mark == entryMark ? 1 : mark == unreachableMark ? 0 : countOfMark(mark);
    };
    std::map<std::pair<std::string, unsigned>, LineCoverage> byPlace;
    const auto lineAt = [&](const Location& place) -> LineCoverage& {
        return byPlace.try_emplace({place.file, place.line}, LineCoverage{place.file, place.line}).first->second;
    };
    for (const auto& [place, mark] : map.lines) {
        lineAt(place).count = std::max(lineAt(place).count, countOf(mark));
    }
    for (const auto& [place, mark] : map.conditions) {
        const std::uint64_t held = countOf(mark);
        const std::uint64_t failed = mark == unreachableMark ? 0 : countOf(mark + 1);
        LineCoverage& line = lineAt(place);
        line.branches.insert(line.branches.end(), {held, failed});
        line.count = std::max(line.count, held + failed);
    }
    std::vector<LineCoverage> lines;
    lines.reserve(byPlace.size());
    for (auto& [place, line] : byPlace) {
        lines.push_back(std::move(line));
    }
    return lines;
}

}  // namespace

void ReachedLines::addFlags(std::span<const cl_ulong> flags) {
    const std::lock_guard lock(mutex_);
    for (std::size_t word = 0; word < flags.size(); ++word) {
        hasNews_ = hasNews_ || (flags[word] & ~reached_.at(word)) != 0;
        reached_.at(word) |= flags[word];
    }
}

void ReachedLines::add(const std::vector<unsigned>& marks) {
    const std::lock_guard lock(mutex_);
    for (const unsigned mark : marks) {
        hasNews_ = hasNews_ || !isReached(mark);
        reached_.at(mark / 64) |= cl_ulong{1} << (mark % 64);
    }
}

std::vector<LineCoverage> ReachedLines::news(const CoverageMap& map) {
    const std::lock_guard lock(mutex_);
    return std::exchange(hasNews_, false) ? linesOf(map, [&](unsigned mark) { return isReached(mark) ? 1 : 0; })
                                          : std::vector<LineCoverage>{};
}

std::vector<unsigned> ReachedLines::unreached(std::vector<unsigned> marks) const {
    const std::lock_guard lock(mutex_);
    std::erase_if(marks, [&](unsigned mark) { return isReached(mark); });
    return marks;
}

cl::Buffer zeroedLineCounts(const CoverageMap& map, const cl::CommandQueue& queue) {
    std::vector<cl_ulong> zeros(std::size_t{map.marks} * CLC_COUNT_STRIPES);
    return {queue.getInfo<CL_QUEUE_CONTEXT>(), CL_MEM_COPY_HOST_PTR, zeros.size() * sizeof(cl_ulong), zeros.data()};
}

std::vector<LineCoverage> readLineCounts(const CoverageMap& map, const cl::CommandQueue& queue,
                                         const cl::Buffer& counts) {
    std::vector<cl_ulong> words(std::size_t{map.marks} * CLC_COUNT_STRIPES);
    if (!words.empty()) {
        queue.enqueueReadBuffer(counts, CL_TRUE, 0, words.size() * sizeof(cl_ulong), words.data());
    }
    return linesOf(map, [&](unsigned mark) {
        std::uint64_t sum = 0;
        for (std::size_t index = mark; index < words.size(); index += map.marks) {
            sum += words[index];
        }
        return sum;
    });
}

}  // namespace clcheck
