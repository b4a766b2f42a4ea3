#pragma once

#include <map>

#include "engine/recording/recording.hpp"

namespace clcheck {

/// Follows faults from one kernel of a case to the next, through the buffers between them.
class EarlierFaults {
public:
    /// Adds to what feeds the findings of a launch, and notes which buffers they may have spoilt.
    void relate(const RecordedLaunch& launch, std::vector<Finding>& findings);

private:
    struct Fault {
        std::string kernel;
        Location location;
        bool losesStores = false;

        bool operator==(const Fault&) const = default;
    };

    void addFeeders(Finding& finding, const RecordedLaunch& launch, std::size_t parameter, std::size_t buffer);

    std::map<std::size_t, std::vector<Fault>> byBuffer_;
};

}  // namespace clcheck
