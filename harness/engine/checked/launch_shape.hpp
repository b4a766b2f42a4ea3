#pragma once

#include "core/protocol/request.hpp"
#include "diagnose/faults/launch_sizes.hpp"
#include "driver/commands/launch.hpp"

namespace clcheck {

/// Where an argument lies in memory. Arguments that overlap share a storage, which spans them all.
struct Placement {
    std::size_t size = 0;
    std::size_t offsetInParent = 0;
    unsigned storage = 0;  ///< The first argument of the storage.
    std::size_t offsetInStorage = 0;
    std::size_t storageSize = 0;
};

/// A launch's arguments and range, with what follows from them.
struct LaunchShape {
    LaunchShape(const KernelSignature& signature, const std::vector<Argument>& launchArguments,
                const Range& launchRange);

    const std::vector<Argument>& arguments;
    Range range;
    std::vector<Placement> placements;
    /// Holds for the launches of most programs, so that few differ in their checked source.
    Specialization general;
    /// With limits on sizes and scalars and the group size, which let the screening pass leave out checks.
    Specialization narrow;

    [[nodiscard]] LaunchSizes sizes() const;
    /// Whether a second run would need such memory restored, which nothing does.
    [[nodiscard]] bool updatesAddressedMemory(const KernelSignature& signature) const;
    /// Where the driver chooses the group size, each work-item may be a group.
    [[nodiscard]] std::size_t mostGroups() const;
    /// Whether the local size does not divide the global size, so that the last groups are smaller.
    [[nodiscard]] bool hasShortGroups() const;
    /// The bits that a race cell needs to tell all work-items and async copies apart.
    [[nodiscard]] unsigned workItemBits() const;
};

}  // namespace clcheck
