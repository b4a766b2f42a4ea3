#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>

#include "engine/checked/checked_kernel.hpp"
#include "intercept/launch/footprint_memo.hpp"
#include "intercept/launch/verdict_memo.hpp"
#include "intercept/layer/results.hpp"

namespace clcheck::layer {

/// What a program was built from for one device.
struct Build {
    ProgramSource source;
    std::string fingerprint;
    std::optional<Finding> obstacle;  ///< Why there is no source.
};

/// Stands beside a kernel of the program on one device, and is launched before it.
class WatchedKernel {
public:
    WatchedKernel(std::shared_ptr<const Build> build, std::string name, cl_context context, cl_device_id device);

    /// Parses the source. Call it before anything else; only the first call costs time.
    void prepare();

    [[nodiscard]] const std::string& name() const { return identity_.caseName; }
    [[nodiscard]] const RunResult& identity() const { return identity_; }
    [[nodiscard]] const ProgramSource& source() const { return build_->source; }
    [[nodiscard]] const KernelSignature& signature() const { return signature_; }
    [[nodiscard]] KernelResults& results() const { return *results_; }
    /// Why the kernel cannot be checked.
    [[nodiscard]] const std::optional<Finding>& obstacle() const { return obstacle_; }
    /// Null when there is an obstacle, or the user has left the kernel out.
    [[nodiscard]] CheckedKernel* checked() const { return checked_.get(); }
    /// The same kernel with its calls of printf turned off.
    CheckedKernel& checkedAndSilent();
    [[nodiscard]] FootprintMemo& footprints() { return footprints_; }
    [[nodiscard]] VerdictMemo& verdicts() { return verdicts_; }

    /// The time spent on instrumenting and building since the last call.
    Timings takeSetUpSeconds();

    void recordLaunch(CheckedBy means, std::uint64_t number, const std::vector<Finding>& findings,
                      const Timings& seconds);
    /// Those that would fail the run.
    [[nodiscard]] std::vector<Finding> faultsAmong(std::vector<Finding> findings) const;

private:
    void createCheckedKernel();

    std::shared_ptr<const Build> build_;
    cl_context context_;
    cl_device_id device_;
    std::mutex mutex_;
    RunResult identity_;  ///< The name, the device and the sources.
    KernelSignature signature_;
    std::optional<Finding> obstacle_;
    std::unique_ptr<CheckedKernel> checked_;
    std::unique_ptr<CheckedKernel> silent_;
    KernelResults* results_ = nullptr;
    Timings setUpTaken_;
    FootprintMemo footprints_;
    VerdictMemo verdicts_;
    mutable std::mutex judgedMutex_;
    mutable std::set<std::string> judgedSites_;
    mutable std::set<std::string> silencedSites_;
    mutable std::vector<Finding> silenced_;
};

}  // namespace clcheck::layer
