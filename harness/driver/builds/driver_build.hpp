#pragma once

#include <optional>
#include <string>

#include "core/support/cache.hpp"
#include "driver/devices/opencl.hpp"

namespace clcheck {

/// Equal for devices whose compilers give the same answers.
std::string driverIdentity(const cl::Device& device);

bool offersProgramVariables(const cl::Device& device);

/// Hold it while `text` is built; see Quirk::RacesOnVariableLayout.
[[nodiscard]] std::optional<CacheLock> awaitTurnToBuild(const cl::Device& device, const std::string& text);

/// A source of ours as a driver builds it. Its binary is kept in the cache, since some drivers have none of their own.
struct DriverBuild {
    cl::Device device;
    const std::string& text;
    const std::string& options;

    [[nodiscard]] bool hasBinary() const;
    /// From the binary if there is one. Throws cl::BuildError.
    [[nodiscard]] cl::Program load(const cl::Context& context) const;
    void saveBinary(const cl::Program& built) const;

private:
    [[nodiscard]] std::string key() const;
};

}  // namespace clcheck
