#pragma once

#include <string>
#include <vector>

#include "cli/command.hpp"
#include "model/finding_kind.hpp"

namespace clcheck {

struct CheckOptions {
    CheckSet checks;
    bool strict = false;
    std::vector<std::string> suppressionFiles;
};

/// Where to write each format. An empty name leaves that format out.
struct ReportOptions {
    std::string json;
    std::string html;
    std::string junit;
    std::string sarif;
};

/// --checks, --strict and --suppressions.
void addCheckOptions(Command& command, CheckOptions& options);

/// --json, --html, --junit and --sarif.
void addReportOptions(Command& command, ReportOptions& options);

/// --device, whose value is for `selectDevices`.
void addDeviceOption(Command& command, std::string& selector);

}  // namespace clcheck
