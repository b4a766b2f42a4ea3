#pragma once

#include <filesystem>

namespace clcheck {

/// A new folder for the case that a test stands for. It is in the cache, if that can be written.
class TestCaseFolder {
public:
    /// Throws Error.
    TestCaseFolder();
    ~TestCaseFolder();
    TestCaseFolder(const TestCaseFolder&) = delete;
    TestCaseFolder& operator=(const TestCaseFolder&) = delete;

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    /// For the commands that a failure's text gives. A later test removes it from the cache after a week.
    void keep() { isKept_ = true; }

private:
    std::filesystem::path path_;
    bool isKept_ = false;
};

}  // namespace clcheck
