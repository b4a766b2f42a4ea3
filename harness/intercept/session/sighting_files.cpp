#include "intercept/session/sighting_files.hpp"

#include "core/protocol/encoding.hpp"
#include "core/support/cache.hpp"
#include "core/support/files.hpp"

namespace clcheck {
namespace {

constexpr const char* sightingEnding = ".sighting";

std::string hashOfValues(std::span<const std::byte> values) {
    return contentHash({reinterpret_cast<const char*>(values.data()), values.size()});
}

std::filesystem::path fileOfSighting(const Session& session, const std::string& sort,
                                     std::span<const std::byte> values) {
    return session.expectationFolder() / (hashOfValues(values) + contentHash(sort) + sightingEnding);
}

}  // namespace

bool isSightingSaved(const Session& session, const std::string& sort, std::span<const std::byte> values) {
    return std::filesystem::exists(fileOfSighting(session, sort, values));
}

void saveSighting(const Session& session, NonFiniteSighting sighting) {
    // One without a recording must not keep the next with these values from being saved.
    const bool isRecorded = sighting.data.obstacle.empty();
    const auto file = fileOfSighting(session, isRecorded ? sighting.sort : "lost " + sighting.sort, sighting.values);
    if (!isRecorded) {
        sighting.values.clear();
    }
    writeWithTime(file, encode(sighting));
}

void removeSightings(const Session& session, std::span<const std::byte> values) {
    const std::string hash = hashOfValues(values);
    for (const std::filesystem::path& file : filesEndingIn(session.expectationFolder(), sightingEnding)) {
        if (std::error_code isTaken; file.filename().string().starts_with(hash)) {
            std::filesystem::remove(file, isTaken);
        }
    }
}

void moveSightings(const Session& from, const Session& to) {
    for (const std::filesystem::path& file : filesEndingIn(from.expectationFolder(), sightingEnding)) {
        std::filesystem::create_directories(to.expectationFolder());
        std::error_code isWithdrawn;
        std::filesystem::rename(file, to.expectationFolder() / file.filename(), isWithdrawn);
    }
}

void takeSightings(const Session& session, const std::function<void(NonFiniteSighting)>& take) {
    for (const std::filesystem::path& file : filesEndingIn(session.expectationFolder(), sightingEnding)) {
        auto sighting = decode<NonFiniteSighting>(readFile(file));
        std::filesystem::remove(file);
        take(std::move(sighting));
    }
}

}  // namespace clcheck
