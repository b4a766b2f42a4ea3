#pragma once

#include <deque>
#include <memory>
#include <mutex>

#include "engine/proof/launch_facts.hpp"
#include "engine/proof/reach.hpp"

namespace clcheck::proof {

struct ArgumentProof {
    std::optional<Reach> reach;  ///< Of one that is partly written.
    bool mayReadOwnStores = true;
    std::optional<std::vector<TouchedMemory>> footprint;  ///< Of one that wants it.
};

/// What holds for a launch, whatever its buffers hold, provided that the checks of the residue find nothing.
struct Proof {
    Residue residue{.isEverything = true};  ///< It says nothing of lines.
    std::string obstacle;                   ///< Why that is everything.
    std::vector<unsigned> certainMarks;
    std::vector<unsigned> possibleMarks;
    std::vector<ArgumentProof> arguments;
    LaunchInputs siteInputs;  ///< What can change the findings of the residue's sites and maps.
};

/// Settles the checks of a kernel's launches on the host. It may be used from several threads.
class Prover {
public:
    explicit Prover(KernelSlice slice);
    ~Prover();

    [[nodiscard]] const KernelSlice& slice() const { return slice_; }
    Proof prove(const LaunchFacts& launch);

private:
    struct Constants;

    [[nodiscard]] std::string keyOf(const LaunchFacts& launch) const;
    Proof proveAnew(const LaunchFacts& launch);
    [[nodiscard]] Proof attempt(const LaunchFacts& launch, bool isThorough) const;
    [[nodiscard]] Trail follow(const LaunchFacts& launch, bool isThorough) const;
    [[nodiscard]] Proof conclude(const LaunchFacts& launch, const Trail& trail) const;
    [[nodiscard]] Proof withoutProof(const LaunchFacts& launch, std::string obstacle) const;

    KernelSlice slice_;
    std::unique_ptr<Constants> constants_;
    bool hasBarriers_;
    /// For the quick and the thorough attempt. One that keeps failing is made ever more rarely.
    std::array<std::uint64_t, 2> launchesSinceSuccess_{};
    std::mutex mutex_;
    std::deque<std::pair<std::string, Proof>> latest_;  ///< A launch with new data needs its proof again.
};

}  // namespace clcheck::proof
