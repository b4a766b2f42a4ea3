#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "core/results/result.hpp"

namespace clcheck {

/// Relative to the current folder, if the file lies below it.
std::string shortestName(const std::filesystem::path& file);

/// Gives the text that a program handed to OpenCL the name of a file.
class SourceNamer {
public:
    /// Looks among the words of the command, and for `.cl` files in and just below their folders and the current one.
    explicit SourceNamer(const std::vector<std::string>& command);

    /// Names each source after the file that has its text. Text without a file is copied to the cache, if anything
    /// was found in it.
    void rename(RunResult& run);
    /// Whether `rename` gave this name to text that no file has.
    [[nodiscard]] bool isGenerated(const std::string& name) const { return generated_.contains(name); }
    [[nodiscard]] std::vector<std::filesystem::path> nearbyFiles() const;

private:
    void addFile(const std::filesystem::path& file);
    void addFolder(const std::filesystem::path& folder);
    [[nodiscard]] std::optional<std::filesystem::path> fileWith(const std::string& text) const;

    std::multimap<std::uintmax_t, std::filesystem::path> filesBySize_;
    std::set<std::string> generated_;
};

}  // namespace clcheck
