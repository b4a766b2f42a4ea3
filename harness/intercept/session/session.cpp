#include "intercept/session/session.hpp"

#include <cstdlib>

#include "core/support/cache.hpp"

namespace clcheck {
namespace {

constexpr const char* placeholderPrefix = "clcheck-source-";

}  // namespace

Environment variablesOf(const Session& session) {
    const auto flag = [](bool value) { return value ? "1" : "0"; };
    return {{"CLCHECK_SESSION", session.folder},
            {"CLCHECK_SESSION_ATTACHED", session.attachedFolder},
            {"CLCHECK_SESSION_CHECKS", formatChecks(session.checks)},
            {"CLCHECK_SESSION_STRICT", flag(session.strict)},
            {"CLCHECK_SESSION_ANNOUNCE", flag(session.announcesErrors)},
            {"CLCHECK_SESSION_NO_WAIT", flag(session.neverWaits)},
            {"CLCHECK_SESSION_EXACT", flag(session.isExact)},
            {"CLCHECK_SESSION_COUNT_LINES", flag(session.countsLines)},
            {"CLCHECK_SESSION_JOURNAL", flag(session.keepsJournal)},
            {"CLCHECK_SESSION_LINEAGES", flag(session.keepsLineages)},
            {"CLCHECK_SESSION_TRACED", session.tracedName},
            {"CLCHECK_SESSION_KERNELS", session.kernels},
            {"CLCHECK_SESSION_LAUNCHES", session.launches},
            {"CLCHECK_SESSION_CAPTURE_LAUNCHES", session.captureLaunches},
            {"CLCHECK_SESSION_CAPTURE_RANGE", session.captureRange},
            {"CLCHECK_SESSION_CAPTURE", session.captureFolder}};
}

std::optional<Session> inheritedSession() {
    if (!std::filesystem::is_directory(inheritedVariable("CLCHECK_SESSION"))) {
        return std::nullopt;
    }
    return Session{.folder = inheritedVariable("CLCHECK_SESSION"),
                   .checks = parseChecks(inheritedVariable("CLCHECK_SESSION_CHECKS")),
                   .strict = inheritedVariable("CLCHECK_SESSION_STRICT") == "1",
                   .announcesErrors = inheritedVariable("CLCHECK_SESSION_ANNOUNCE") == "1",
                   .neverWaits = inheritedVariable("CLCHECK_SESSION_NO_WAIT") == "1",
                   .isExact = inheritedVariable("CLCHECK_SESSION_EXACT") == "1",
                   .countsLines = inheritedVariable("CLCHECK_SESSION_COUNT_LINES") == "1",
                   .keepsJournal = inheritedVariable("CLCHECK_SESSION_JOURNAL") == "1",
                   .keepsLineages = inheritedVariable("CLCHECK_SESSION_LINEAGES") == "1",
                   .tracedName = inheritedVariable("CLCHECK_SESSION_TRACED"),
                   .kernels = inheritedVariable("CLCHECK_SESSION_KERNELS"),
                   .launches = inheritedVariable("CLCHECK_SESSION_LAUNCHES"),
                   .captureLaunches = inheritedVariable("CLCHECK_SESSION_CAPTURE_LAUNCHES"),
                   .captureRange = inheritedVariable("CLCHECK_SESSION_CAPTURE_RANGE"),
                   .captureFolder = inheritedVariable("CLCHECK_SESSION_CAPTURE"),
                   .attachedFolder = inheritedVariable("CLCHECK_SESSION_ATTACHED")};
}

std::string inheritedVariable(const std::string& name) {
    const char* value = std::getenv(name.c_str());
    return value == nullptr ? "" : value;
}

std::string placeholderName(const std::string& source) {
    return placeholderPrefix + contentHash(source).substr(0, 12) + ".cl";
}

bool isPlaceholderName(const std::filesystem::path& path) {
    return path.filename().string().starts_with(placeholderPrefix);
}

}  // namespace clcheck
