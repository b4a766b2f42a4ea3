#include "core/process/phase.hpp"

#include <fmt/core.h>
#include "core/protocol/encoding.hpp"

namespace clcheck {

Finding timeoutFinding(const Phase& phase) {
    Finding finding = findingOf(Rule::Timeout, phase.location,
                                fmt::format("{} did not finish within {} s", phase.activity, phase.limitSeconds));
    finding.notes = phase.hangSuspects;
    if (finding.notes.size() == 1) {
        finding.origin = originOf(Mistake::EndlessLoop, finding.notes.front().location);
    }
    return finding;
}

Finding crashFinding(const Phase& phase, const std::string& ending, const std::string& errors) {
    constexpr std::size_t quotedBytes = 600;
    Finding finding = findingOf(Rule::Crash, phase.location, fmt::format("{} crashed ({})", phase.activity, ending));
    const std::size_t end = errors.find_last_not_of(" \n") + 1;
    if (end > 0) {
        const std::size_t start = end - std::min(end, quotedBytes);
        finding.notes.push_back({"its last words: " + errors.substr(start, end - start)});
    }
    return finding;
}

void PhaseWatch::enter(const std::string& payload) {
    phase_ = decode<Phase>(payload);
    start_ = Clock::now();
}

}  // namespace clcheck
