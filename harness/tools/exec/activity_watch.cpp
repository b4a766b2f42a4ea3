#include "tools/exec/activity_watch.hpp"

#include <fmt/core.h>

#include <utility>

#include "core/support/console.hpp"
#include "reports/printable.hpp"

namespace clcheck {

std::string progressText(const Activity::Current& current) {
    return fmt::format("clcheck: {} `{}` with checks, {:.0f} s", current.isBuilding ? "building" : "running",
                       printableLine(current.kernel), current.lasted.count());
}

std::chrono::steady_clock::duration ActivityWatch::look() {
    using namespace std::chrono_literals;
    // A compiler that hangs must not keep the program alive for ever.
    constexpr auto longestExcusedBuild = 10min;
    const auto now = std::chrono::steady_clock::now();
    const auto sinceLastLook = now - std::exchange(lastLook_, now);
    const auto current = activity_.current();
    if (current && now - start_ >= 1s && (current->isBuilding || current->lasted >= 500ms) && canRewriteLines()) {
        activity_.showLine(progressText(*current));
    } else {
        activity_.eraseLine();
    }
    return current && current->isBuilding && current->lasted < longestExcusedBuild ? sinceLastLook : 0s;
}

}  // namespace clcheck
