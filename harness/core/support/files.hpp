#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace clcheck {

/// Throws Error with the path and the system's reason.
std::string readFile(const std::filesystem::path& path);

/// Readers see the old file or the whole new one, never a part. Creates missing folders.
void writeFileAtomically(const std::filesystem::path& path, std::string_view contents);

/// A new folder that is removed with everything in it.
class TemporaryDirectory {
public:
    TemporaryDirectory();
    ~TemporaryDirectory();
    TemporaryDirectory(const TemporaryDirectory&) = delete;
    TemporaryDirectory& operator=(const TemporaryDirectory&) = delete;

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

private:
    std::filesystem::path path_;
};

}  // namespace clcheck
