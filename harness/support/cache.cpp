#include "support/cache.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include <cstdlib>

#include "support/error.hpp"

namespace clcheck {
namespace {

std::filesystem::path pathInVariable(const char* name) {
    const char* value = std::getenv(name);
    return value == nullptr ? "" : value;
}

std::filesystem::path cacheRoot() {
    if (auto chosen = pathInVariable("CLCHECK_CACHE_DIR"); !chosen.empty()) {
        return chosen;
    }
    if (const auto shared = pathInVariable("XDG_CACHE_HOME"); !shared.empty()) {
        return shared / "clcheck";
    }
    if (const auto home = pathInVariable("HOME"); !home.empty()) {
        return home / ".cache" / "clcheck";
    }
    throw Error("no folder for the cache: set HOME or CLCHECK_CACHE_DIR");
}

}  // namespace

std::filesystem::path cacheDirectory(std::string_view topic) {
    auto folder = std::filesystem::absolute(cacheRoot() / topic);
    std::error_code failure;
    std::filesystem::create_directories(folder, failure);
    if (failure) {
        throw Error(fmt::format("cannot create the cache folder {}: {}; set CLCHECK_CACHE_DIR to a writable folder",
                                folder.string(), failure.message()));
    }
    return folder;
}

std::string contentHash(std::string_view contents) {
    const XXH128_hash_t hash = XXH3_128bits(contents.data(), contents.size());
    return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

}  // namespace clcheck
