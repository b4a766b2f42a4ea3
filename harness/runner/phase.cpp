#include "runner/phase.hpp"

#include <fmt/core.h>

#include <iterator>
#include <sstream>

#include "protocol/encoding.hpp"

namespace clcheck {

std::string Phase::pack() const {
    return fmt::format("{} {:d} {} {} {} {}{}{}{}{}", limitSeconds, isChecked, location.line, location.column,
                       location.length, activity, '\0', location.file, '\0', encode(hangSuspects));
}

Phase Phase::unpack(const std::string& text) {
    Phase phase;
    std::istringstream stream(text);
    stream >> phase.limitSeconds >> phase.isChecked >> phase.location.line >> phase.location.column >>
        phase.location.length >> std::ws;
    std::getline(stream, phase.activity, '\0');
    std::getline(stream, phase.location.file, '\0');
    phase.hangSuspects = decodeNotes(std::string(std::istreambuf_iterator<char>(stream), {}));
    return phase;
}

Finding Phase::timeoutFinding() const {
    return {.kind = Kind::Timeout,
            .location = location,
            .message = fmt::format("{} did not finish within {} s", activity, limitSeconds),
            .notes = hangSuspects,
            .help = "look for a loop that never ends; if the work is only long, raise --timeout"};
}

Finding Phase::crashFinding(const std::string& ending, const std::string& errors) const {
    constexpr std::size_t quotedBytes = 600;
    Finding finding{
        .kind = Kind::Crash, .location = location, .message = fmt::format("{} crashed ({})", activity, ending)};
    const std::size_t end = errors.find_last_not_of(" \n") + 1;
    if (end > 0) {
        const std::size_t start = end - std::min(end, quotedBytes);
        finding.notes.push_back({"its last words: " + errors.substr(start, end - start)});
    }
    return finding;
}

}  // namespace clcheck
