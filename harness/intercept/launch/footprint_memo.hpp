#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "engine/checked/footprints.hpp"

namespace clcheck::layer {

/// The footprints of a kernel's latest launches. Recording them costs far more than a launch, and where no access
/// depends on data, an equal launch has equal ones.
class FootprintMemo {
public:
    /// Empty for a launch whose footprints are cheap, or depend on more than this can hold.
    static std::string keyOf(const KernelSignature& kernel, const std::vector<Argument>& arguments, const Range& range,
                             const std::vector<std::size_t>& recorded);

    std::shared_ptr<const std::vector<TouchedMemory>> recall(const std::string& key) const;
    void remember(const std::string& key, const std::vector<TouchedMemory>& footprints);

private:
    mutable std::mutex mutex_;
    std::map<std::string, std::shared_ptr<const std::vector<TouchedMemory>>> known_;
    std::size_t spans_ = 0;
};

}  // namespace clcheck::layer
