#include "layer/objects/binary_sources.hpp"

#include <nlohmann/json.hpp>

#include "support/cache.hpp"
#include "support/files.hpp"

namespace clcheck::layer {
namespace {

std::filesystem::path recordOfBinary(std::string_view binary) {
    return cacheDirectory("binary-sources") / (contentHash(binary) + ".cbor");
}

/// CBOR, because source text need not be valid UTF-8.
std::string encodeSource(const ProgramSource& source) {
    auto units = nlohmann::json::array();
    for (const SourceUnit& unit : source) {
        units.push_back(
            {{"path", unit.path}, {"text", unit.text}, {"options", unit.options}, {"headers", unit.headers}});
    }
    std::string bytes;
    nlohmann::json::to_cbor(units, bytes);
    return bytes;
}

}  // namespace

void rememberSource(std::string_view binary, const ProgramSource& source) {
    writeFileAtomically(recordOfBinary(binary), encodeSource(source));
}

std::optional<ProgramSource> recallSource(std::string_view binary) {
    const auto record = recordOfBinary(binary);
    if (!std::filesystem::exists(record)) {
        return std::nullopt;
    }
    ProgramSource source;
    for (const auto& unit : nlohmann::json::from_cbor(readFile(record))) {
        source.push_back({unit.at("path"), unit.at("text"), unit.at("options"), unit.at("headers")});
    }
    return source;
}

std::string fingerprintOf(const ProgramSource& source) {
    return contentHash(encodeSource(source));
}

}  // namespace clcheck::layer
