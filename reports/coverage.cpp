#include "reports/coverage.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "reports/printable.hpp"
#include "reports/source_paths.hpp"

namespace clcheck {
namespace {

std::string lcovRecord(const std::string& file, const std::vector<LineCoverage>& lines) {
    std::string branchText;
    std::string lineText;
    std::size_t branches = 0;
    std::size_t branchesHit = 0;
    std::size_t linesHit = 0;
    for (const LineCoverage& line : lines) {
        // LCOV 2 refuses a line that ran while none of its branches did, as where `&&` cuts a `?:` short.
        const bool isContradictory =
            line.count != 0 && std::ranges::all_of(line.branches, [](std::uint64_t taken) { return taken == 0; });
        const std::size_t listed = isContradictory ? 0 : line.branches.size();
        for (std::size_t index = 0; index < listed; ++index) {
            const std::uint64_t taken = line.branches[index];
            const bool wasEvaluated = taken != 0 || line.branches.at(index ^ 1U) != 0;
            branchText += fmt::format("BRDA:{},{},{},{}\n", line.line, index / 2, index % 2,
                                      wasEvaluated ? std::to_string(taken) : "-");
            branchesHit += taken != 0 ? 1 : 0;
        }
        branches += listed;
        lineText += fmt::format("DA:{},{}\n", line.line, line.count);
        linesHit += line.count != 0 ? 1 : 0;
    }
    return fmt::format("TN:\nSF:{}\n{}BRF:{}\nBRH:{}\n{}LF:{}\nLH:{}\nend_of_record\n", printableLine(file), branchText,
                       branches, branchesHit, lineText, lines.size(), linesHit);
}

}  // namespace

std::vector<LineCoverage> linesNeverRun(const RunResult& run) {
    std::vector<LineCoverage> lines;
    std::ranges::copy_if(run.coverage, std::back_inserter(lines),
                         [&](const LineCoverage& line) { return line.count == 0 && run.uncheckedLaunches == 0; });
    return lines;
}

std::string listLines(const std::vector<LineCoverage>& lines, const RunResult& run) {
    constexpr std::size_t mostRanges = 8;
    std::string text;
    auto first = lines.begin();
    for (std::size_t ranges = 0; first != lines.end() && ranges < mostRanges; ++ranges) {
        auto last = std::adjacent_find(first, lines.end(), [](const LineCoverage& one, const LineCoverage& next) {
            return one.file != next.file || one.line + 1 != next.line;
        });
        last -= last == lines.end() ? 1 : 0;
        if (ranges != 0 && std::prev(first)->file == first->file) {
            text += ", ";
        } else {
            text += fmt::format("{}{}:", ranges == 0 ? "" : "; ", printableLine(shownSourcePath(run, first->file)));
        }
        text += first == last ? std::to_string(first->line) : fmt::format("{}-{}", first->line, last->line);
        first = last + 1;
    }
    return first == lines.end() ? text : fmt::format("{} and {} more", text, lines.end() - first);
}

void forgetLinesRunElsewhere(std::span<RunResult> runs) {
    std::set<std::pair<std::string, unsigned>> reached;
    for (const RunResult& run : runs) {
        for (const LineCoverage& line : run.coverage) {
            if (line.count != 0) {
                reached.emplace(line.file, line.line);
            }
        }
    }
    for (RunResult& run : runs) {
        std::erase_if(run.coverage, [&](const LineCoverage& line) {
            return line.count == 0 && reached.contains({line.file, line.line});
        });
    }
}

std::string resultsToLcov(std::span<const RunResult> runs) {
    std::map<std::string, std::vector<LineCoverage>> byFile;
    for (const RunResult& run : runs) {
        std::map<std::string, std::vector<LineCoverage>> own;
        for (const LineCoverage& line : run.coverage) {
            // Cases may know one file by several names.
            own[line.file].emplace_back(line).file.clear();
        }
        for (const auto& [name, lines] : own) {
            addCoverage(byFile[absoluteSourcePath(run, name).lexically_normal()], lines, true);
        }
    }
    std::string text;
    for (const auto& [file, lines] : byFile) {
        text += lcovRecord(file, lines);
    }
    return text;
}

}  // namespace clcheck
