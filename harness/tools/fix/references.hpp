#pragma once

#include "cases/references/reference_process.hpp"
#include "tools/run/kernel_reference.hpp"

namespace clcheck::fix {

/// The reference of one variant on several inputs, whether it is in C++, in Python or a kernel. It belongs in a worker,
/// and must be made before that loads a driver.
class References {
public:
    References(const std::vector<Variant>& variants, const RunSettings& settings);
    ~References();
    References(const References&) = delete;
    References& operator=(const References&) = delete;

    /// Once for each input. Fills in the `expected` of its recording, if there is a reference. False when that fails.
    /// Throws Error and cl::Error.
    bool answer(std::size_t input, const DeviceSession& session, Recording& recording);

private:
    const std::vector<Variant>& variants_;
    std::vector<std::unique_ptr<ReferenceProcess>> processes_;
    int nowhere_;  ///< Nobody follows a kernel reference's phases.
    Channel channel_{nowhere_};
    RunRecord record_;
    std::optional<KernelReference> kernel_;
};

}  // namespace clcheck::fix
