#pragma once

#include "diagnose/compare/rounding_bounds.hpp"
#include "engine/rounding/runs_in_double.hpp"

namespace clcheck {

/// What runs in double say of each value of some buffers, for one input. Throws Error and cl::Error.
class RoundingStudy {
public:
    RoundingStudy(RunsInDouble& runs, const Recording& recording, std::set<BufferMoment> wanted);

    /// The sensitivities are 0 at first. Each call estimates them from more runs, until it gives false.
    bool refine();
    [[nodiscard]] bool hasSensitivities() const { return samples_ > 0; }

    /// By scalar.
    [[nodiscard]] const std::vector<Rounding>& of(BufferMoment moment) const { return roundings_.at(moment); }
    [[nodiscard]] bool covers(BufferMoment moment) const { return wanted_.contains(moment); }

private:
    void readTags();
    void addSample();

    RunsInDouble& runs_;
    Recording wide_;
    std::set<BufferMoment> wanted_;
    std::map<BufferMoment, std::vector<Rounding>> roundings_;
    WideOutputs lastSample_;  ///< Each is measured from the one before.
    double largestValue_ = 0;
    std::uint32_t samples_ = 0;
};

}  // namespace clcheck
