#pragma once

#include <memory>
#include <mutex>
#include <unordered_map>
#include <vector>

namespace clcheck::layer {

/// What the layer knows about OpenCL objects of one type. It follows the program's reference counts and takes no
/// references itself, so the objects live exactly as long as without it.
template <typename Handle, typename Record>
class Registry {
public:
    using Pointer = std::shared_ptr<Record>;

    void add(Handle handle, Pointer record) {
        Entry replaced{std::move(record), 1};
        const std::lock_guard lock(mutex_);
        std::swap(entries_[handle], replaced);
    }

    /// Null for an unknown handle.
    Pointer find(Handle handle) const {
        const std::lock_guard lock(mutex_);
        const auto entry = entries_.find(handle);
        return entry == entries_.end() ? nullptr : entry->second.record;
    }

    std::vector<Pointer> all() const {
        const std::lock_guard lock(mutex_);
        std::vector<Pointer> records;
        records.reserve(entries_.size());
        for (const auto& [handle, entry] : entries_) {
            records.push_back(entry.record);
        }
        return records;
    }

    void retain(Handle handle) {
        const std::lock_guard lock(mutex_);
        if (const auto entry = entries_.find(handle); entry != entries_.end()) {
            ++entry->second.references;
        }
    }

    /// Returns the record when that was the last reference. Call it before the driver can give the handle out again.
    Pointer release(Handle handle) {
        const std::lock_guard lock(mutex_);
        const auto entry = entries_.find(handle);
        if (entry == entries_.end() || --entry->second.references != 0) {
            return nullptr;
        }
        return std::move(entries_.extract(entry).mapped().record);
    }

private:
    struct Entry {
        Pointer record;
        std::size_t references = 0;
    };

    mutable std::mutex mutex_;
    std::unordered_map<Handle, Entry> entries_;
};

}  // namespace clcheck::layer
