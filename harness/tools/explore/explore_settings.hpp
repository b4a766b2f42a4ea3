#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "tools/run/scheduler.hpp"

namespace clcheck {

struct ExploreSettings {
    RunSettings run;
    DeviceChoice device;
    std::vector<std::string> reproduceOptions;
    std::size_t workers = 1;
    std::uint64_t seed = 1;
    /// Beside the case's own. Without it, a search also ends when nothing new has turned up for long.
    std::optional<std::size_t> trials;
    double budgetSeconds = 30;  ///< For the search, and as much again for shrinking.
    std::function<void(const std::string&)> onProgress = [](const std::string&) {};

    /// The time when this share of the budget has passed from now.
    [[nodiscard]] Clock::time_point after(double share) const {
        return Clock::now() +
               std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(share * budgetSeconds));
    }
};

}  // namespace clcheck
