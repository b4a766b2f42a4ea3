#pragma once

#include <filesystem>
#include <string>

#include "core/protocol/program.hpp"
#include "intercept/capture/capture_snapshot.hpp"

namespace clcheck::layer {

/// Writes the data files into the folder, and returns the lines of the case's [args] table.
std::string writeCapturedArguments(const std::filesystem::path& folder, const KernelSignature& kernel,
                                   const Snapshot& snapshot);

}  // namespace clcheck::layer
