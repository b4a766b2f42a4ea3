#pragma once

#include <string>
#include <vector>

#include "core/protocol/kernel_outline.hpp"
#include "core/protocol/program.hpp"
#include "engine/recording/recorded_buffer.hpp"

namespace clcheck {

struct SkeletonRequest {
    KernelSignature kernel;
    KernelOutline outline;  ///< Empty where the kernel cannot be followed.
    std::string sourceText;
    std::string sourcePath;     ///< Relative to the case.
    std::string referencePath;  ///< Likewise.
    std::string options;
};

struct CaseSkeleton {
    std::string text;     ///< A commented case that runs as it is.
    std::string guesses;  ///< Its lines that hold what was guessed.
};

CaseSkeleton caseSkeleton(const SkeletonRequest& request);

/// A reference that compiles, with a view of each argument and a loop to fill in.
std::string referenceSkeleton(const SkeletonRequest& request);
/// The same in Python.
std::string pythonReferenceSkeleton(const SkeletonRequest& request);

Role guessRole(const Parameter& parameter);
ElementType guessPixel(const SkeletonRequest& request, const Parameter& image);

}  // namespace clcheck
