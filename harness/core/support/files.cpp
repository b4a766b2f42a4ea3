#include "core/support/files.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>

#include "core/support/error.hpp"
#include "core/support/write_signals.hpp"

namespace clcheck {
namespace {

struct FileCloser {
    void operator()(std::FILE* file) const { std::fclose(file); }
};

[[noreturn]] void failOnFile(std::string_view action, const std::filesystem::path& path, int reason) {
    throw Error(fmt::format("cannot {} {}: {}", action, path.string(), std::strerror(reason)));
}

bool writeWhole(const std::filesystem::path& path, std::string_view contents) {
    const NoWriteSignals quiet;
    std::FILE* file = std::fopen(path.c_str(), "wbe");
    if (file == nullptr) {
        return false;
    }
    const bool written = std::fwrite(contents.data(), 1, contents.size(), file) == contents.size();
    return std::fclose(file) == 0 && written;
}

}  // namespace

std::string readFile(const std::filesystem::path& path) {
    const std::unique_ptr<std::FILE, FileCloser> file(std::fopen(path.c_str(), "rbe"));
    if (!file) {
        failOnFile("read", path, errno);
    }
    std::string contents;
    std::array<char, 1 << 16> block{};
    while (const std::size_t size = std::fread(block.data(), 1, block.size(), file.get())) {
        contents.append(block.data(), size);
    }
    if (std::ferror(file.get()) != 0) {
        failOnFile("read", path, errno);
    }
    return contents;
}

void writeFileAtomically(const std::filesystem::path& path, std::string_view contents) {
    std::error_code ignored;
    // Renaming would replace a link, a pipe or /dev/stdout instead of writing to it.
    if (std::filesystem::exists(path, ignored) && !std::filesystem::is_regular_file(path, ignored)) {
        if (!writeWhole(path, contents)) {
            failOnFile("write", path, errno);
        }
        return;
    }
    const auto target = std::filesystem::is_symlink(path, ignored) ? std::filesystem::weakly_canonical(path) : path;
    std::filesystem::create_directories(target.parent_path(), ignored);
    const std::string partial = fmt::format("{}.{}.partial", target.string(), gettid());
    if (!writeWhole(partial, contents) || std::rename(partial.c_str(), target.c_str()) != 0) {
        const int reason = errno;
        std::filesystem::remove(partial, ignored);
        failOnFile("write", path, reason);
    }
}

TemporaryDirectory::TemporaryDirectory() {
    std::error_code failure;
    std::string pattern = (std::filesystem::temp_directory_path(failure) / "clcheck-XXXXXX").string();
    if (failure) {
        throw Error(fmt::format("cannot use the temporary folder: {}; set TMPDIR to another", failure.message()));
    }
    if (mkdtemp(pattern.data()) == nullptr) {
        failOnFile("create", pattern, errno);
    }
    path_ = pattern;
}

TemporaryDirectory::~TemporaryDirectory() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

}  // namespace clcheck
