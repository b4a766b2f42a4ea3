#include "tools/expect/trace_program.hpp"

#include <fmt/core.h>

#include "cases/write/infer/stored_shape.hpp"
#include "core/support/error.hpp"
#include "core/support/nearest_name.hpp"
#include "tools/expect/replay_data.hpp"

namespace clcheck {
namespace {

std::string whyNotRecorded(const std::string& wanted, const std::optional<TraceAnswer>& answer) {
    if (!answer) {
        return "no checked launch had a buffer, or the program did not end by `exit` or by leaving `main`";
    }
    const std::size_t sign = wanted.find('@');
    const std::string name = wanted.substr(0, sign);
    if (!name.empty() && !answer->names.contains(name)) {
        return fmt::format("no kernel that was launched has a buffer '{}'; {}", name,
                           suggestName(name, {answer->names.begin(), answer->names.end()}));
    }
    return fmt::format("there is no checked launch {} with {}", wanted.substr(sign + 1),
                       name.empty() ? "a buffer" : "`" + name + "`");
}

}  // namespace

std::string tracedNameOf(const TraceRequest& request) {
    if (request.workItem) {
        return fmt::format("@{}", std::max<std::size_t>(request.launch, 1));
    }
    std::string name = request.element.substr(0, request.element.find('['));
    std::erase(name, ' ');
    if (!request.element.empty() &&
        (name.empty() || name.front() == '@' || request.element.find('[') == std::string::npos)) {
        throw Error(fmt::format("--element '{}': it is not of the form NAME[INDEX,...], such as 'dst[3,118]'",
                                request.element));
    }
    return request.launch == 0 || name.find('@') != std::string::npos ? name
                                                                      : fmt::format("{}@{}", name, request.launch);
}

RunResult traceRecordedData(std::optional<TraceAnswer>& answer, TraceRequest request) {
    if (!answer || !answer->data) {
        throw Error(whyNotRecorded(tracedNameOf(request), answer));
    }
    RecordedData& data = *answer->data;
    if (!data.obstacle.empty()) {
        throw Error(data.obstacle);
    }
    giveStoredShape(data.recording, data.buffer);
    // The launch that was asked for is the last of the recording.
    request.launch = data.recording.launches.size();
    if (!request.workItem) {
        request.element.replace(0, request.element.find('['), data.recording.buffers[data.buffer].name);
    }
    RunResult run = data.kernel;
    run.checks = CheckSet::none();  // The replay knows of no findings, so it must reckon with races.
    ReplayedData replayed = replayData(data, std::move(run), {.trace = request});
    if (!replayed.obstacle.empty()) {
        throw Error(replayed.obstacle);
    }
    return std::move(replayed.run);
}

}  // namespace clcheck
