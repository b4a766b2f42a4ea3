#pragma once

#include <atomic>
#include <memory>

#include "engine/checked/checked_program.hpp"
#include "engine/checked/tier_policy.hpp"
#include "engine/proof/prover.hpp"

namespace clcheck {

/// A checked program that fits the device, and a warning for each check that had to go for that.
struct FittedProgram {
    std::shared_ptr<CheckedProgram> program;
    std::vector<Finding> dropped;
};

/// The specializations of one kernel that its launches have needed so far.
class ProgramCache {
public:
    ProgramCache(cl::Context context, cl::Device device, ProgramSource source, const KernelSignature& signature,
                 CheckSet checks);

    [[nodiscard]] KernelWeight weight() const { return weight_; }

    /// Chooses the group size where the kernel cannot tell and the driver would compile for each one that it chooses.
    [[nodiscard]] Range withSteadyGroups(Range range, const KernelSignature& signature) const;
    /// Null for a kernel that cannot be checked.
    std::shared_ptr<proof::Prover> proverFor(const LaunchShape& shape);

    /// No program for a screening form of a kernel that cannot be run a second time.
    FittedProgram inForm(Form form, const LaunchShape& shape);

    /// Whether a tuned form can be had at once. If not, it is built in the background for `range`.
    bool prepareTuned(Form form, const LaunchShape& shape, const Range& range);
    /// Whether `prepareTuned` was called for this kernel, also in an earlier process.
    [[nodiscard]] bool wasTuned() const { return wasTuned_; }

    std::atomic<double> instrumentSeconds = 0;
    std::atomic<double> buildSeconds = 0;

private:
    std::shared_ptr<CheckedProgram> instrumented(const Specialization& specialization);
    Specialization specializationOf(Form form, const LaunchShape& shape);
    void keepEarlierLimits(Specialization& specialization);
    void keepEarlierMaps(Specialization& specialization);

    FittedProgram fitted(Specialization specialization, const LaunchShape& shape);
    [[nodiscard]] std::string globalRaceObstacle(const CheckedProgram& program, const LaunchShape& shape) const;
    [[nodiscard]] bool needsFixedGroup(const LaunchShape& shape) const;

    cl::Context context_;
    cl::Device device_;
    InstrumentRequest request_;
    Location kernelLocation_;
    std::size_t localMemory_;
    std::size_t globalMemory_;
    std::size_t largestBuffer_;
    std::mutex mutex_;
    std::vector<std::pair<Specialization, std::shared_ptr<CheckedProgram>>> programs_;
    std::vector<std::pair<Specialization, std::shared_ptr<proof::Prover>>> provers_;
    // For the full check, and for a residue.
    std::array<std::optional<Specialization>, 2> widest_;
    std::array<std::vector<bool>, 2> hadWrittenMap_;
    KernelWeight weight_;
    std::string tuningKey_;
    std::atomic<bool> wasTuned_ = false;
};

}  // namespace clcheck
