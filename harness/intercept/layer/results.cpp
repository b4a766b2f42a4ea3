#include "intercept/layer/results.hpp"

#include <fmt/core.h>

#include <tuple>

#include "core/support/console.hpp"
#include "intercept/hooks/intercept.hpp"
#include "intercept/layer/settings.hpp"

namespace clcheck::layer {
namespace {

struct AllResults {
    std::mutex mutex;
    std::map<std::string, std::atomic<std::uint64_t>> launchesByName;
    std::map<std::tuple<std::string, std::string, std::string>, KernelResults> kernels;
};

}  // namespace

KernelResults& resultsOf(const RunResult& kernel, const std::string& fingerprint) {
    auto& all = processWide<AllResults>();
    const std::lock_guard lock(all.mutex);
    return all.kernels
        .try_emplace({kernel.caseName, kernel.device, fingerprint}, settings().session, kernel,
                     all.launchesByName[kernel.caseName])
        .first->second;
}

Finding uncheckedBecause(const std::string& reason, const std::string& help) {
    Finding finding = findingOf(Rule::UncheckedKernel, {}, "the kernel ran unchecked, because " + reason, help);
    finding.parties = {reason};
    return finding;
}

std::string inWords(const std::exception& failure) {
    const auto* call = dynamic_cast<const cl::Error*>(&failure);
    return call == nullptr ? failure.what() : fmt::format("{} failed with error {}", call->what(), call->err());
}

void reportLayerFailure(const std::exception& failure) {
    if (!settings().health) {
        printTo(stderr, "clcheck: error: this process runs unchecked: {}\n", inWords(failure));
        return;
    }
    // A driver that refuses a call has mostly been given a bad object by the program.
    const bool isRefusal = dynamic_cast<const cl::Error*>(&failure) != nullptr;
    settings().health->report(isRefusal ? Trouble::Harmless : Trouble::LostResults, inWords(failure));
}

std::string explainObstacle(const std::exception& failure) {
    if (dynamic_cast<const cl::Error*>(&failure) == nullptr) {
        reportLayerFailure(failure);
    }
    return inWords(failure);
}

}  // namespace clcheck::layer
