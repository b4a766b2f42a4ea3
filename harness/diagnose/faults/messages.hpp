#pragma once

#include "core/protocol/checked_source.hpp"
#include "diagnose/faults/fault_log.hpp"
#include "diagnose/faults/launch_sizes.hpp"

namespace clcheck {

struct FaultContext {
    const CheckedSource& source;
    const LaunchSizes& launch;
    const FaultRecord& record;
    std::array<std::uint64_t, 3> groupSize;  ///< As the device saw it. Known only in kernels with race shadows.

    [[nodiscard]] const MemoryObject& object(std::uint64_t id) const;
    [[nodiscard]] std::uint64_t sizeOf(const MemoryObject& object) const;
    [[nodiscard]] std::optional<ElementType> hostTypeOf(const MemoryObject& object) const;
};

// Each fills in the message and notes of a finding that has the rule's kind, severity and help.
#define CLCHECK_RULE(...)
#define CLCHECK_SITE_RULE(name, ...) \
    void describe##name(Finding& finding, const Site& site, const FaultContext& context);
#include "core/results/rules.inc"

Finding describeRace(const FaultContext& context);

/// Such as "element 3 of `sums`", "`box.low`" or "lane 2 of `v`".
std::string namePart(const MemoryObject& object, std::uint64_t offset, std::uint64_t size);
/// Such as "pixel (3, 1) of `picture`".
std::string namePixel(const FaultContext& context, std::uint64_t image, std::uint64_t number);
/// "sub-group" for the name of a function of sub-groups, and otherwise "group".
inline const char* teamOf(const Site& site) {
    return site.operation.find("sub_group") == std::string::npos ? "group" : "sub-group";
}

}  // namespace clcheck
