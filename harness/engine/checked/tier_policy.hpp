#pragma once

#include <atomic>
#include <optional>

#include "core/protocol/checked_source.hpp"
#include "core/protocol/kernel_form.hpp"
#include "engine/checked/launch_shape.hpp"

namespace clcheck {

/// Both find the same.
enum class Tier {
    Quick,  ///< Checks are calls. The driver builds it in linear time.
    Tuned,  ///< Checks are inlined. It runs several times as fast, and a long kernel takes minutes to build.
};

/// $CLCHECK_TIER, if it is set. Throws Error.
std::optional<Tier> tierOfEnvironment();

/// Decides which form of a kernel is worth its build.
class TierPolicy {
public:
    struct Choice {
        Tier tier = Tier::Quick;  ///< Of what is built while the launch waits.
        bool isWorthScreening = false;
        bool isWorthSecondTunedBuild = true;  ///< For the detailed pass, after screening has found a fault.
    };

    explicit TierPolicy(KernelWeight weight) : weight_(weight) {}

    /// `writtenBytes` is the size of the buffers that would get race cells, and `share` the part of the kernel's checks
    /// that is left to the device.
    [[nodiscard]] Choice choose(std::size_t workItems, std::size_t writtenBytes, double share = 1) const;

    void countQuickLaunch(double seconds);
    /// Whether the quick form has lost so much time that the tuned one should be built in the background.
    [[nodiscard]] bool isTuningDue() const;

private:
    [[nodiscard]] double secondsToInline(double share = 1) const;

    KernelWeight weight_;
    std::atomic<double> quickSeconds_ = 0;
};

/// The forms that one launch runs in.
struct Passes {
    std::optional<Form> screen;  ///< Empty when it goes straight to the detailed pass.
    Form detail = Form::QuickDetail;

    bool operator==(const Passes&) const = default;
};

}  // namespace clcheck
