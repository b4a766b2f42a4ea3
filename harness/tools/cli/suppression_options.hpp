#pragma once

#include <span>

#include "core/results/result.hpp"
#include "diagnose/suppress/suppression.hpp"
#include "tools/cli/command.hpp"

namespace clcheck {

/// --write-suppressions.
void addWriteSuppressionsOption(Command& command, std::string& file);

/// Throws Error now, and not after a long run. Does nothing without a file.
void checkNewSuppressions(const std::string& file);

/// Says on standard error how many it has added. Does nothing without a file. Throws Error.
void writeNewSuppressions(std::span<const RunResult> runs, const std::string& file);

/// To standard error.
void printUnmatchedSuppressions(std::span<const RunResult> runs, const std::vector<Suppression>& entries);

}  // namespace clcheck
