#include "driver/builds/background_build.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "core/process/process.hpp"
#include "core/support/install_paths.hpp"

namespace clcheck {
namespace {

/// As POCL_BINARY_SPECIALIZE_WG takes it.
std::string poclSpecialization(const Range& range) {
    constexpr std::size_t smallGridLimit = 65535;
    const auto [x, y, z] = range.local.value();
    return fmt::format("{}-{}-{}{}{}", x, y, z, std::ranges::max(range.offset) == 0 ? "-goffs0" : "",
                       std::ranges::max(range.global) < smallGridLimit ? "-smallgrid" : "");
}

std::string builderPath() {
    return installPrefix() / "lib" / "clcheck" / "clcheck-build";
}

}  // namespace

void startBackgroundBuild(const DriverBuild& build, const Range& range) {
    runProcess({builderPath(), std::to_string(getpid()), driverIdentity(build.device), build.options,
                poclSpecialization(range)},
               build.text);
}

std::optional<std::string> logOfFailingBuild(const DriverBuild& build) {
    const std::string log =
        runProcess({builderPath(), std::to_string(getpid()), driverIdentity(build.device), build.options}, build.text)
            .output;
    return log.empty() ? std::nullopt : std::optional(log);
}

}  // namespace clcheck
