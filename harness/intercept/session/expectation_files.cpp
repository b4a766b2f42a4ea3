#include "intercept/session/expectation_files.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <fstream>

#include "core/protocol/encoding.hpp"
#include "core/support/cache.hpp"
#include "core/support/files.hpp"

namespace clcheck {
namespace {

constexpr const char* unmetEnding = ".unmet";

std::filesystem::path fileOf(const Session& session, const UnmetExpectation& unmet) {
    const Finding& finding = unmet.finding;
    const std::string key = encode(std::array{unmet.site, finding.location}) + finding.object + encode(finding.rule);
    return session.expectationFolder() / (contentHash(key) + unmetEnding);
}

/// A tally is a file with a byte for each, to which all processes can add at once.
void addToTally(const std::filesystem::path& file) {
    std::ofstream(file, std::ios::app).put('.');
}

std::uint64_t sizeOfTally(const std::filesystem::path& file) {
    std::error_code isMissing;
    const std::uint64_t size = std::filesystem::file_size(file, isMissing);
    return isMissing ? 0 : size;
}

std::filesystem::path repeatsOf(std::filesystem::path file) {
    return file.replace_extension(".repeats");
}

}  // namespace

std::vector<std::filesystem::path> filesEndingIn(const std::filesystem::path& folder, const std::string& ending) {
    std::multimap<std::filesystem::file_time_type, std::filesystem::path> byTime;
    std::error_code isGone;
    for (const auto& entry : std::filesystem::directory_iterator(folder, isGone)) {
        if (entry.path().extension() == ending) {
            byTime.emplace(entry.last_write_time(isGone), entry.path());
        }
    }
    std::vector<std::filesystem::path> files;
    std::ranges::transform(byTime, std::back_inserter(files), [](const auto& entry) { return entry.second; });
    return files;
}

void writeWithTime(const std::filesystem::path& file, const std::string& contents) {
    writeFileAtomically(file, contents);
    std::error_code isTaken;
    std::filesystem::last_write_time(file, std::filesystem::file_time_type::clock::now(), isTaken);
}

bool countAsRepeat(const Session& session, const UnmetExpectation& unmet) {
    const std::filesystem::path file = fileOf(session, unmet);
    const bool isWaiting = std::filesystem::exists(file);
    if (isWaiting) {
        addToTally(repeatsOf(file));
    }
    return isWaiting;
}

bool hasRoomForRecording(const Session& session) {
    constexpr std::size_t mostRecordings = 8;
    return filesEndingIn(session.expectationFolder(), unmetEnding).size() < mostRecordings;
}

void saveUnmetExpectation(const Session& session, const UnmetExpectation& unmet) {
    if (!countAsRepeat(session, unmet)) {
        writeWithTime(fileOf(session, unmet), encode(unmet));
    }
}

void countMetExpectation(const Session& session) {
    addToTally(session.folder / "met-expectations");
}

std::uint64_t metExpectationsOf(const Session& session) {
    return sizeOfTally(session.folder / "met-expectations");
}

std::vector<UnmetExpectation> takeUnmetExpectations(const Session& session) {
    std::vector<UnmetExpectation> taken;
    for (const std::filesystem::path& file : filesEndingIn(session.expectationFolder(), unmetEnding)) {
        taken.push_back(decode<UnmetExpectation>(readFile(file)));
        std::filesystem::remove(file);
        taken.back().repeats = sizeOfTally(repeatsOf(file));
        std::filesystem::remove(repeatsOf(file));
    }
    return taken;
}

void moveUnmetExpectations(const Session& from, const Session& to) {
    for (const std::filesystem::path& file : filesEndingIn(from.expectationFolder(), unmetEnding)) {
        std::filesystem::create_directories(to.expectationFolder());
        for (const std::filesystem::path& part : {file, repeatsOf(file)}) {
            std::error_code hasNoRepeats;
            std::filesystem::rename(part, to.expectationFolder() / part.filename(), hasNoRepeats);
        }
    }
}

void saveTraceAnswer(const Session& session, const TraceAnswer& answer) {
    writeWithTime(session.folder / fmt::format("{}.traced", getpid()), encode(answer));
}

std::optional<TraceAnswer> readTraceAnswer(const Session& session) {
    std::optional<TraceAnswer> joined;
    for (const std::filesystem::path& file : filesEndingIn(session.folder, ".traced")) {
        auto answer = decode<TraceAnswer>(readFile(file));
        if (joined) {
            answer.names.merge(joined->names);
            joined->names = answer.names;
        }
        if (!joined || answer.data) {
            joined = std::move(answer);
        }
    }
    return joined;
}

}  // namespace clcheck
