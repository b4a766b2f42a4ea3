#pragma once

#include <string>

#include "core/protocol/program.hpp"

namespace clcheck {

struct SkeletonRequest {
    KernelSignature kernel;
    std::string sourceText;
    std::string sourcePath;     ///< Relative to the case.
    std::string referencePath;  ///< Likewise.
    std::string options;
};

/// A commented case that runs as it is. Sizes and roles are guessed from the parameters' names and use.
std::string caseSkeleton(const SkeletonRequest& request);

/// A reference that compiles, with a view of each argument and a loop to fill in.
std::string referenceSkeleton(const SkeletonRequest& request);
/// The same in Python.
std::string pythonReferenceSkeleton(const SkeletonRequest& request);

}  // namespace clcheck
