#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace clcheck {

/// A file that needs no room on a disk. Unlike a pipe it never fills up, so neither side can block the other.
class MemoryFile {
public:
    /// Throws Error.
    explicit MemoryFile(std::string_view contents = {});
    ~MemoryFile();
    MemoryFile(const MemoryFile&) = delete;
    MemoryFile& operator=(const MemoryFile&) = delete;

    [[nodiscard]] int descriptor() const { return descriptor_; }
    /// Holds in this process only.
    [[nodiscard]] std::filesystem::path path() const;
    [[nodiscard]] std::string contents() const;

private:
    int descriptor_;
};

}  // namespace clcheck
