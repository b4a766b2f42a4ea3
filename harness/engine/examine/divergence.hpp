#pragma once

#include <optional>
#include <vector>

#include "core/results/output_comparison.hpp"
#include "engine/examine/reruns.hpp"

namespace clcheck {

/// The buffers that are compared, by their index: first those that get their last contents earliest.
std::vector<std::size_t> comparedInLaunchOrder(const Recording& recording);

struct CheckpointMismatch {
    OutputComparison output;  ///< Named as "div@3", since it is not what the buffer holds in the end.
    Finding finding;
};

/// Gathers which buffers were right after which launches, and tells where a series of launches first goes wrong.
class Divergence {
public:
    explicit Divergence(const Recording& recording) : recording_(recording) {}

    /// Records the comparison of a buffer's last contents.
    void add(std::size_t buffer, const OutputComparison& output);
    /// Compares the reference's checkpoints, if it has set any, and gives the first that differs. `replay` runs the
    /// launches again.
    std::optional<CheckpointMismatch> compareCheckpoints(Judge& judge,
                                                         const std::function<void(const LaunchWatcher&)>& replay);
    /// Adds its launch to each mismatch, says which is the first and which follow from another, and sorts by launch.
    void annotate(std::vector<Finding>& findings) const;

private:
    /// What is known of a buffer after a launch that writes it.
    struct State {
        std::size_t buffer = 0;
        std::size_t launch = 0;
        bool isRight = true;
        std::string reportedAs;  ///< The `object` of its finding.
    };

    [[nodiscard]] Location writtenThrough(std::size_t buffer, std::size_t launch) const;
    /// The states that a launch builds on. Only their buffers and launches are set.
    [[nodiscard]] std::vector<State> sourcesOf(std::size_t launch) const;
    [[nodiscard]] const State* known(const State& source) const;
    /// The earliest state that is wrong and can have reached the launch.
    [[nodiscard]] const State* wrongSourceOf(std::size_t launch) const;
    [[nodiscard]] std::string verdictOn(std::size_t launch) const;

    const Recording& recording_;
    std::vector<State> states_;
};

}  // namespace clcheck
