#pragma once

#include <string>
#include <vector>

#include "core/results/check_set.hpp"
#include "reports/report_files.hpp"
#include "tools/cli/command.hpp"

namespace clcheck {

struct CheckOptions {
    CheckSet checks;
    bool strict = false;
    std::vector<std::string> suppressionFiles;
};

using ReportOptions = ReportFiles;

/// --checks, --strict and --suppressions.
void addCheckOptions(Command& command, CheckOptions& options);

/// --json, --html, --junit and --sarif.
void addReportOptions(Command& command, ReportFiles& files);

/// --coverage.
void addCoverageOption(Command& command, ReportFiles& files);

/// --device, whose value is for `selectDevices`.
void addDeviceOption(Command& command, std::string& selector);

void warnOfUnusableCache();

}  // namespace clcheck
