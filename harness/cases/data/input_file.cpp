#include "cases/data/input_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "core/data/limits.hpp"
#include "core/support/error.hpp"
#include "core/support/files.hpp"
#include "core/support/text.hpp"

namespace clcheck {

std::string readLimitedFile(const std::filesystem::path& path, std::size_t limit) {
    std::error_code failure;
    const auto size = std::filesystem::file_size(path, failure);
    if (failure) {
        const bool isSpecial = failure == std::errc::not_supported;
        throw Error(
            fmt::format("cannot read {}: {}", path.string(), isSpecial ? "not a regular file" : failure.message()));
    }
    if (size > limit) {
        throw Error(
            fmt::format("{} has {} bytes; the limit is {} MiB", path.string(), grouped(size), grouped(limit >> 20)));
    }
    return readFile(path);
}

std::string readTextFile(const std::filesystem::path& path) {
    constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";
    std::string text = readLimitedFile(path, limits::textFileBytes);
    if (text.find('\0') != std::string::npos) {
        throw Error(fmt::format("{}:1: the file is UTF-16 or binary; save it as UTF-8", path.string()));
    }
    if (text.starts_with(byteOrderMark)) {
        text.erase(0, byteOrderMark.size());
    }
    return text;
}

std::string extensionOf(const std::filesystem::path& path) {
    std::string extension = path.extension().string();
    std::transform(extension.begin(), extension.end(), extension.begin(),
                   [](unsigned char letter) { return std::tolower(letter); });
    return extension;
}

}  // namespace clcheck
