#pragma once

#include <filesystem>

#include "tools/init/skeleton.hpp"

namespace clcheck {

/// What the user says of a source that has no case.
struct KernelChoice {
    std::string kernel;  ///< Empty for all.
    std::string options;
};

/// A source, read for the cases that are to be guessed from it. It loads no driver.
struct KernelFile {
    /// The cases are to lie in `folder`. Throws Error when it has no kernel, or not the chosen one.
    KernelFile(const std::filesystem::path& source, const KernelChoice& choice, const std::filesystem::path& folder);

    /// By the name of the case: that of the source, or of the kernel where there are several.
    std::vector<std::pair<std::string, SkeletonRequest>> cases;
    std::string buildError;  ///< The first that Clang finds, with its place.
};

}  // namespace clcheck
