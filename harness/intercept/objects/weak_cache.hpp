#pragma once

#include <map>
#include <memory>
#include <mutex>

namespace clcheck::layer {

/// Shares one value per key among those who hold it, and keeps nothing alive itself.
template <typename Key, typename Value>
class WeakCache {
public:
    /// The arguments are for Value's constructor.
    template <typename... Arguments>
    std::shared_ptr<Value> obtain(const Key& key, const Arguments&... arguments) {
        const std::lock_guard lock(mutex_);
        auto value = values_[key].lock();
        if (!value) {
            std::erase_if(values_, [](const auto& entry) { return entry.second.expired(); });
            value = std::make_shared<Value>(arguments...);
            values_[key] = value;
        }
        return value;
    }

private:
    std::mutex mutex_;
    std::map<Key, std::weak_ptr<Value>> values_;
};

}  // namespace clcheck::layer
