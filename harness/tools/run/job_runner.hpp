#pragma once

#include <memory>

#include "cases/references/reference_process.hpp"
#include "tools/run/job.hpp"
#include "tools/run/kernel_reference.hpp"

namespace clcheck {

/// Runs a job in a worker, or for a search many jobs of one variant, which then share the device, the builds and the
/// reference's process. Throws Error and cl::Error.
class JobRunner {
public:
    /// For one input after another. Their outputs are judged as ever, but neither explained, traced nor saved.
    struct Search {
        std::function<Variant(const Overrides&)> variantOf;
        SearchedLaunches launches;
        SearchedLaunches referenceLaunches;
    };

    /// The process may not have loaded a driver yet.
    JobRunner(const Job& first, RunRecord& record, Search* search = nullptr);
    ~JobRunner();

    /// Adds to the record. The current folder is the variant's. A search says which `input` gave the variant.
    void run(const Job& job, const Overrides& input = {});

    /// False once the reference's process has crashed or hung.
    [[nodiscard]] bool canGoOn() const { return !reference_ || reference_->isAlive(); }
    [[nodiscard]] const DeviceSession& session() const { return session_; }
    /// Of the last job, whose `expected` has moved into the record's outputs. Null unless its programs were built.
    [[nodiscard]] const ReplayContext* context() const;

private:
    KeptBuilds* buildsFor(const Variant& variant);
    void keepCoresFree(bool isKernelRunning);
    WideOutputs repeatReferenceInDouble(const Recording& recording);
    void awaitReference(const Variant& variant, Recording& recording);

    RunRecord& record_;
    Search* search_;
    std::unique_ptr<ReferenceProcess> reference_;  ///< Comes before the session, which loads the driver.
    DeviceSession session_;
    KernelReference kernelReference_;
    std::map<std::string, std::unique_ptr<KeptBuilds>> builds_;
    KeptBuilds* last_ = nullptr;
};

}  // namespace clcheck
