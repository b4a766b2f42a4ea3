#pragma once

#include <filesystem>
#include <vector>

#include "cases/read/node.hpp"
#include "cases/read/variant.hpp"

namespace clcheck {

/// What reading any part of a variant needs.
struct ReadingContext {
    const Scope& scope;
    const std::filesystem::path& directory;
    std::vector<std::string> bufferNames;  ///< The entries that a bare name can stand for.

    /// The file that a text names, which must exist.
    [[nodiscard]] std::filesystem::path existingFile(const Node& node) const;
};

/// Reads an `args` table, which may be missing. Throws CaseError.
std::vector<ArgumentSpec> readArguments(const Node* table, const ReadingContext& context);

}  // namespace clcheck
