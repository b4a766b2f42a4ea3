#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

// The cache lies in $CLCHECK_CACHE_DIR, $XDG_CACHE_HOME/clcheck or ~/.cache/clcheck. It only ever saves time: no result
// depends on its being there, writable or whole.
namespace clcheck {

enum class CacheTopic { Binaries, BinarySources, Devices, Instrumented, References, Sources };

/// Empty when there is no entry, or a damaged one. A key is any text.
std::optional<std::string> readCached(CacheTopic topic, std::string_view key);

/// What cannot be written is kept for the life of the process.
void writeCached(CacheTopic topic, std::string_view key, std::string_view contents);

/// Saves generated source for people to open. Empty when that fails.
std::optional<std::filesystem::path> cacheSourceFile(std::string_view text);

/// Whether the cache keeps entries in this folder.
bool isCacheFolder(const std::filesystem::path& folder);

/// Waits until no other thread or process holds the same key. Without a usable cache it holds nothing.
class CacheLock {
public:
    explicit CacheLock(std::string_view key);
    ~CacheLock();
    CacheLock(const CacheLock&) = delete;
    CacheLock& operator=(const CacheLock&) = delete;

private:
    int descriptor_ = -1;
};

/// Empty when entries can be written.
std::string whyCacheIsUnusable();

/// $CLCHECK_CACHE_MIB in bytes. Throws Error.
std::uintmax_t cacheLimit();

/// Removes the entries that were used longest ago, if the cache has grown past `limit` bytes.
void trimCache(std::uintmax_t limit);

/// 32 hexadecimal digits.
std::string contentHash(std::string_view contents);

}  // namespace clcheck
