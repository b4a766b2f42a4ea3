#pragma once

#include <set>

#include "core/results/result.hpp"
#include "engine/recording/recording.hpp"
#include "intercept/session/session.hpp"

// How the layer tells of the program's expectations, and of the data that `trace` asks for.
namespace clcheck {

/// Data of the program, with the commands that lead to it.
struct RecordedData {
    RunResult kernel;  ///< The name and device of the last that could write it, and the sources of all. Or no name.
    Recording recording;
    std::size_t buffer = 0;
    std::string obstacle;  ///< Why the recording is empty, unless the finding says so.
};

/// One that has failed, or that could not be read or compared.
struct UnmetExpectation {
    Location site;
    std::uint64_t wrong = 0;  ///< Elements, as is the next. Both are 0 when nothing was compared.
    std::uint64_t count = 0;
    std::uint64_t repeats = 0;  ///< Later failures at the same line and on the same parameter.
    Finding finding;
    OutputComparison output;
    RecordedData data;              ///< Its buffer has `expected`.
    std::vector<std::byte> actual;  ///< In that buffer's type, which `output` may have widened.
};

/// The oldest comes first.
std::vector<std::filesystem::path> filesEndingIn(const std::filesystem::path& folder, const std::string& ending);
/// The file system's own clock is too coarse to keep the order.
void writeWithTime(const std::filesystem::path& file, const std::string& contents);

/// Whether one like it is waiting to be taken, in which case it has been counted.
bool countAsRepeat(const Session& session, const UnmetExpectation& unmet);
/// Recordings are large and their replays take time, so only the first few that wait have one.
bool hasRoomForRecording(const Session& session);
void saveUnmetExpectation(const Session& session, const UnmetExpectation& unmet);
void countMetExpectation(const Session& session);

/// In the order in which they failed. Their files are removed, so the next failure at each line is new again.
std::vector<UnmetExpectation> takeUnmetExpectations(const Session& session);
void moveUnmetExpectations(const Session& from, const Session& to);
std::uint64_t metExpectationsOf(const Session& session);

/// What one process has for Session::tracedName.
struct TraceAnswer {
    std::optional<RecordedData> data;
    Location launch;
    std::set<std::string> names;  ///< Of all buffer parameters that were launched.
};

void saveTraceAnswer(const Session& session, const TraceAnswer& answer);
/// The data is that of the last process to end that has any. Empty when no process has answered.
std::optional<TraceAnswer> readTraceAnswer(const Session& session);

}  // namespace clcheck
