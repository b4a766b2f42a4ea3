#include "core/support/cache.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <cstdlib>
#include <map>
#include <mutex>
#include <vector>

#include "core/support/cache_root.hpp"
#include "core/support/error.hpp"
#include "core/support/files.hpp"

namespace clcheck {
namespace {

namespace fs = std::filesystem;

constexpr std::array topicFolders{"binaries", "binary-sources", "devices", "instrumented", "references", "sources"};
constexpr std::size_t hashDigits = 32;
constexpr std::size_t sourceNameDigits = 12;
/// Exists from a write until the next trimming, so that a warm run need not list the cache.
constexpr const char* growthMarker = "clcheck-has-grown";
/// Stays empty. Each key locks one byte of it, so that no file is left behind for a key.
constexpr const char* lockFile = "clcheck-locks";

std::string valueOfVariable(const char* name) {
    const char* value = std::getenv(name);
    return value == nullptr ? "" : value;
}

fs::path folderOf(CacheTopic topic) {
    return cacheRoot() / topicFolders.at(static_cast<std::size_t>(topic));
}

struct UnsavedEntries {
    std::mutex mutex;
    std::map<std::pair<CacheTopic, std::string>, std::string> contents;
};

/// Never destroyed, since the layer works on while a program exits.
UnsavedEntries& unsavedEntries() {
    static auto* const entries = new UnsavedEntries;
    return *entries;
}

void markUsed(const fs::path& entry) {
    std::error_code readOnly;
    fs::last_write_time(entry, fs::file_time_type::clock::now(), readOnly);
}

bool saveEntry(CacheTopic topic, const std::string& name, std::string_view bytes) try {
    writeFileAtomically(folderOf(topic) / name, bytes);
    writeFileAtomically(cacheRoot() / growthMarker, "");
    return true;
} catch (const std::exception&) {
    return false;
}

int openLockFile() try {
    fs::create_directories(cacheRoot());
    return open((cacheRoot() / lockFile).c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
} catch (const std::exception&) {
    return -1;
}

void setLock(int descriptor, struct flock range) {
    while (fcntl(descriptor, F_OFD_SETLKW, &range) != 0 && errno == EINTR) {
    }
}

/// The user may have named a folder that holds other things too.
bool isCacheEntry(const fs::path& file) {
    const std::string name = file.filename();
    const std::string stem = name.substr(0, name.find('.'));
    const std::size_t digits = file.parent_path() == folderOf(CacheTopic::Sources) ? sourceNameDigits : hashDigits;
    return stem.size() == digits && stem.find_first_not_of("0123456789abcdef") == std::string::npos;
}

}  // namespace

fs::path cacheRoot() {
    if (const fs::path chosen = valueOfVariable("CLCHECK_CACHE_DIR"); !chosen.empty()) {
        return fs::absolute(chosen);
    }
    if (const fs::path shared = valueOfVariable("XDG_CACHE_HOME"); !shared.empty()) {
        return fs::absolute(shared / "clcheck");
    }
    if (const fs::path home = valueOfVariable("HOME"); !home.empty()) {
        return fs::absolute(home / ".cache" / "clcheck");
    }
    throw Error("neither HOME nor CLCHECK_CACHE_DIR is set");
}

std::optional<std::string> readCached(CacheTopic topic, std::string_view key) try {
    const std::string name = contentHash(key);
    {
        UnsavedEntries& unsaved = unsavedEntries();
        const std::lock_guard lock(unsaved.mutex);
        if (const auto entry = unsaved.contents.find({topic, name}); entry != unsaved.contents.end()) {
            return entry->second;
        }
    }
    const fs::path path = folderOf(topic) / name;
    const std::string bytes = fs::is_regular_file(path) ? readFile(path) : "";
    // The seal holds the name too, so that no entry can pass for another.
    if (bytes.size() < hashDigits || !bytes.starts_with(contentHash(name + bytes.substr(hashDigits)))) {
        return std::nullopt;
    }
    markUsed(path);
    return bytes.substr(hashDigits);
} catch (const std::exception&) {
    return std::nullopt;
}

void writeCached(CacheTopic topic, std::string_view key, std::string_view contents) {
    const std::string name = contentHash(key);
    const std::string sealed = contentHash(std::string(name).append(contents)).append(contents);
    UnsavedEntries& unsaved = unsavedEntries();
    const std::lock_guard lock(unsaved.mutex);
    if (saveEntry(topic, name, sealed)) {
        unsaved.contents.erase({topic, name});
    } else {
        unsaved.contents[{topic, name}] = contents;
    }
}

std::optional<fs::path> cacheSourceFile(std::string_view text) try {
    const fs::path path = folderOf(CacheTopic::Sources) / (contentHash(text).substr(0, sourceNameDigits) + ".cl");
    if (fs::is_regular_file(path) && readFile(path) == text) {
        markUsed(path);
        return path;
    }
    return saveEntry(CacheTopic::Sources, path.filename(), text) ? std::optional(path) : std::nullopt;
} catch (const std::exception&) {
    return std::nullopt;
}

bool isCacheFolder(const fs::path& folder) try {
    const std::string name = folder.filename();
    return std::ranges::count(topicFolders, name) > 0 && fs::equivalent(folder, cacheRoot() / name);
} catch (const std::exception&) {
    return false;
}

CacheLock::CacheLock(std::string_view key) : descriptor_(openLockFile()) {
    const auto byte = static_cast<off_t>(XXH3_64bits(key.data(), key.size()) >> 33U);
    setLock(descriptor_, {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1});
}

CacheLock::~CacheLock() {
    // Closing is not enough if the program has forked meanwhile.
    setLock(descriptor_, {.l_type = F_UNLCK, .l_whence = SEEK_SET});
    close(descriptor_);
}

std::string whyCacheIsUnusable() try {
    const fs::path trial = folderOf(CacheTopic::Instrumented) / fmt::format("{}.{}", contentHash(""), getpid());
    writeFileAtomically(trial, "trial");
    fs::remove(trial);
    return {};
} catch (const std::exception& failure) {
    return failure.what();
}

std::uintmax_t cacheLimit() {
    const std::string text = valueOfVariable("CLCHECK_CACHE_MIB");
    std::uint32_t mebibytes = 512;
    const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), mebibytes);
    if (!text.empty() && (failure != std::errc{} || end != text.data() + text.size())) {
        throw Error(fmt::format("CLCHECK_CACHE_MIB: '{}' is not a whole number of MiB, such as 512", text));
    }
    return std::uintmax_t{mebibytes} << 20U;
}

void trimCache(std::uintmax_t limit) try {
    if (!fs::remove(cacheRoot() / growthMarker)) {
        return;
    }
    std::vector<std::tuple<fs::file_time_type, std::uintmax_t, fs::path>> entries;
    std::error_code gone;
    for (const char* topic : topicFolders) {
        for (const auto& file : fs::directory_iterator(cacheRoot() / topic, gone)) {
            if (const std::uintmax_t size = file.file_size(gone); !gone && isCacheEntry(file)) {
                entries.emplace_back(file.last_write_time(gone), size, file);
            }
        }
    }
    std::ranges::sort(entries, std::greater{});
    std::uintmax_t total = 0;
    for (const auto& [used, size, path] : entries) {
        total += size;
        if (total > limit) {
            fs::remove(path, gone);
        }
    }
} catch (const std::exception&) {
    // A cache that cannot be changed does not grow either.
}

std::string contentHash(std::string_view contents) {
    const XXH128_hash_t hash = XXH3_128bits(contents.data(), contents.size());
    return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

}  // namespace clcheck
