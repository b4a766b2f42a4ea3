#include "tools/test_api/test_case_folder.hpp"

#include <chrono>
#include <cstdlib>

#include "core/support/cache_root.hpp"
#include "core/support/error.hpp"

namespace clcheck {
namespace {

constexpr std::string_view testFolderPrefix = "clcheck-test-";

/// Empty when that fails.
std::filesystem::path newTestFolderIn(const std::filesystem::path& parent) {
    std::string pattern = parent / (std::string(testFolderPrefix) + "XXXXXX");
    return mkdtemp(pattern.data()) == nullptr ? "" : pattern;
}

std::filesystem::path newTestFolderInCache() try {
    constexpr std::chrono::weeks lifetime{1};
    const std::filesystem::path parent = cacheRoot() / "failed-tests";
    std::filesystem::create_directories(parent);
    for (const auto& folder : std::filesystem::directory_iterator(parent)) {
        std::error_code isGone;
        const auto written = folder.last_write_time(isGone);
        if (!isGone && written + lifetime < std::filesystem::file_time_type::clock::now() &&
            folder.path().filename().string().starts_with(testFolderPrefix)) {
            std::filesystem::remove_all(folder, isGone);
        }
    }
    return newTestFolderIn(parent);
} catch (const std::exception&) {
    return {};
}

}  // namespace

TestCaseFolder::TestCaseFolder() : path_(newTestFolderInCache()) {
    std::error_code failure;
    if (path_.empty()) {
        const auto temporary = std::filesystem::temp_directory_path(failure);
        path_ = failure ? "" : newTestFolderIn(std::filesystem::absolute(temporary));
    }
    if (path_.empty()) {
        throw Error("cannot write in the cache or in the temporary folder; set CLCHECK_CACHE_DIR or TMPDIR");
    }
}

TestCaseFolder::~TestCaseFolder() {
    if (std::error_code ignored; !isKept_) {
        std::filesystem::remove_all(path_, ignored);
    }
}

}  // namespace clcheck
