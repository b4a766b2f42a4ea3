#pragma once

#include <span>
#include <string>

#include "core/results/result.hpp"
#include "core/results/suspect_report.hpp"

namespace clcheck {

/// Paths of the reports to write. An empty one is not wanted.
struct ReportFiles {
    std::string json;
    std::string html;
    std::string junit;
    std::string sarif;
    bool allSites = false;  ///< For the terminal.
    std::string coverage;

    /// Whether outputs must be condensed with OutputDetail::Pictures.
    [[nodiscard]] bool needPictures() const { return !json.empty() || !html.empty(); }
    [[nodiscard]] OutputDetail outputDetail() const {
        return needPictures() ? OutputDetail::Pictures : OutputDetail::Summary;
    }
};

/// Throws Error when a report could not be written there, so that a long run is not made in vain.
void checkReportFiles(const ReportFiles& files);

/// Each file is written whole or not at all. When one fails the others are still written, and then Error is thrown.
void writeReports(std::span<const RunResult> runs, const ReportFiles& files,
                  const std::optional<SuspectReport>& suspects = {});

}  // namespace clcheck
