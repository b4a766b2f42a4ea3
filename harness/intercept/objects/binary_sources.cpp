#include "intercept/objects/binary_sources.hpp"

#include <nlohmann/json.hpp>

#include <random>

#include "core/support/cache.hpp"

namespace clcheck::layer {
namespace {

/// With named fields, since these outlast a release: the program no longer builds from source. CBOR, because source
/// text need not be valid UTF-8.
std::string encodeSource(const ProgramSource& source) {
    auto units = nlohmann::json::array();
    for (const SourceUnit& unit : source) {
        units.push_back({{"path", unit.path},
                         {"text", unit.text},
                         {"options", unit.options},
                         {"headers", unit.headers},
                         {"folder", unit.snapshotFolder}});
    }
    std::string bytes;
    nlohmann::json::to_cbor(units, bytes);
    return bytes;
}

}  // namespace

void rememberSource(std::string_view binary, const ProgramSource& source) {
    writeCached(CacheTopic::BinarySources, binary, encodeSource(source));
}

std::optional<ProgramSource> recallSource(std::string_view binary) try {
    const auto record = readCached(CacheTopic::BinarySources, binary);
    if (!record) {
        return std::nullopt;
    }
    ProgramSource source;
    for (const auto& unit : nlohmann::json::from_cbor(*record)) {
        source.push_back({unit.at("path"), unit.at("text"), unit.at("options"), unit.at("headers"), unit.at("folder")});
    }
    return source;
} catch (const nlohmann::json::exception&) {
    return std::nullopt;
}

std::string fingerprintOf(const ProgramSource& source) {
    return contentHash(encodeSource(source));
}

const std::string& driverVersionSuffix() {
    static const auto* const suffix = new std::string([] {
        constexpr std::string_view key = "the suffix of the driver's version";
        const CacheLock turn(key);
        if (auto known = readCached(CacheTopic::BinarySources, key)) {
            return *known;
        }
        std::string made = "+clcheck." + contentHash(std::to_string(std::random_device()())).substr(0, 8);
        writeCached(CacheTopic::BinarySources, key, made);
        return made;
    }());
    return *suffix;
}

}  // namespace clcheck::layer
