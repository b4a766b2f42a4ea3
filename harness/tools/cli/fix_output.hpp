#pragma once

#include "tools/cli/command.hpp"
#include "tools/cli/progress_line.hpp"
#include "tools/fix/patch/user_files.hpp"

// What `fix` has in common for a case and for a program.
namespace clcheck {

struct SearchOptions {
    std::string patchFile;
    bool applies = false;
    bool isVerbose = false;
    double budgetSeconds = 60;
};

void addSearchOptions(Command& command, SearchOptions& options);

/// What --verbose prints.
std::string stepLine(Clock::time_point start, const std::string& text);

/// Saves or applies the patch as the options ask, and gives the exit status.
int deliverPatch(const std::optional<fix::UserFiles>& files, bool isFixed, const SearchOptions& options,
                 ProgressLine& progress);

}  // namespace clcheck
