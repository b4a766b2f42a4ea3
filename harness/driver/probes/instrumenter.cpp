#include "driver/probes/instrumenter.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "core/process/process.hpp"
#include "core/protocol/encoding.hpp"
#include "core/support/cache.hpp"
#include "core/support/error.hpp"
#include "core/support/files.hpp"
#include "core/support/install_paths.hpp"

namespace clcheck {
namespace {

/// Relative paths in a request depend on the working folder, and the answer on the instrumenter's build.
std::string cacheKey(const std::filesystem::path& program, const std::string& request) {
    std::error_code failure;
    const auto built = std::filesystem::last_write_time(program, failure).time_since_epoch().count();
    if (failure) {
        throw Error(fmt::format("the installation is incomplete: {}: {}", program.string(), failure.message()));
    }
    return fmt::format("{} {} {}", built, std::filesystem::current_path().string(), request);
}

std::optional<InstrumentResponse> cachedResponse(const std::string& key) {
    const auto entry = readCached(CacheTopic::Instrumented, key);
    if (!entry) {
        return std::nullopt;
    }
    try {
        InstrumentResponse response = decode<InstrumentResponse>(*entry);
        const bool isCurrent = std::ranges::all_of(response.dependencies, [](const auto& dependency) {
            const auto& [file, hash] = dependency;
            std::error_code failure;
            return hash.empty() ? !std::filesystem::exists(file, failure) : contentHash(readFile(file)) == hash;
        });
        return isCurrent ? std::optional(std::move(response)) : std::nullopt;
    } catch (const std::exception&) {
        // A header is gone.
        return std::nullopt;
    }
}

}  // namespace

InstrumentResponse askInstrumenter(const InstrumentRequest& request) {
    const auto program = installPrefix() / "lib" / "clcheck" / "clcheck-instrument";
    const std::string encoded = encode(request);
    const std::string key = cacheKey(program, encoded);
    if (auto cached = cachedResponse(key)) {
        return std::move(*cached);
    }
    const ProcessResult process = runProcess({program.string()}, encoded);
    constexpr int cannotLoad = 127;
    if (process.status == cannotLoad) {
        throw Error("the instrumenter does not start: " + process.errors);
    }
    if (process.output.empty()) {
        return {.checked = {.failure = fmt::format("the instrumenter failed with status {}. {}", process.status,
                                                   process.errors)}};
    }
    InstrumentResponse response = decode<InstrumentResponse>(process.output);
    writeCached(CacheTopic::Instrumented, key, process.output);
    return response;
}

}  // namespace clcheck
