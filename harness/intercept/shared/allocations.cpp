#include "intercept/shared/allocations.hpp"

namespace clcheck::layer {
namespace {

constexpr std::size_t mostHeldBlocks = 1024;
constexpr std::uint64_t mostHeldBytes = std::uint64_t{64} << 20;

}  // namespace

void Allocations::add(const Allocation& allocation) {
    const std::lock_guard lock(mutex_);
    byAddress_[allocation.block.address] = allocation;
}

std::optional<Allocation> Allocations::find(const void* pointer) const {
    const auto address = reinterpret_cast<std::uintptr_t>(pointer);
    const std::lock_guard lock(mutex_);
    const auto next = byAddress_.upper_bound(address);
    if (next == byAddress_.begin()) {
        return std::nullopt;
    }
    const Allocation& found = std::prev(next)->second;
    return address - found.block.address <= found.block.size ? std::optional(found) : std::nullopt;
}

std::vector<SharedBlock> Allocations::blocksOf(cl_context context) const {
    std::vector<SharedBlock> blocks;
    const std::lock_guard lock(mutex_);
    for (const auto& [address, allocation] : byAddress_) {
        if (allocation.context == context) {
            blocks.push_back(allocation.block);
        }
    }
    return blocks;
}

void Allocations::forget(const void* pointer) {
    const std::lock_guard lock(mutex_);
    byAddress_.erase(reinterpret_cast<std::uintptr_t>(pointer));
}

void Allocations::holdBack(const void* pointer, const std::string* site, std::function<void()> release) {
    std::unique_lock lock(mutex_);
    const auto entry = byAddress_.find(reinterpret_cast<std::uintptr_t>(pointer));
    if (entry != byAddress_.end() && entry->second.block.freed != nullptr) {
        return;
    }
    if (entry == byAddress_.end() || entry->second.block.size > mostHeldBytes || site == nullptr) {
        lock.unlock();
        forget(pointer);
        release();
        return;
    }
    entry->second.block.freed = site;
    held_.push_back({entry->second, std::move(release)});
    heldBytes_ += entry->second.block.size;
    lock.unlock();
    releaseHeldIf([&](const Allocation&) { return held_.size() > mostHeldBlocks || heldBytes_ > mostHeldBytes; });
}

bool Allocations::releaseHeld(cl_context context) {
    return releaseHeldIf([&](const Allocation& allocation) { return allocation.context == context; });
}

bool Allocations::releaseHeldIf(const std::function<bool(const Allocation&)>& isDue) {
    std::vector<std::function<void()>> releases;
    {
        const std::lock_guard lock(mutex_);
        for (auto held = held_.begin(); held != held_.end();) {
            if (!isDue(held->allocation)) {
                ++held;
                continue;
            }
            heldBytes_ -= held->allocation.block.size;
            byAddress_.erase(held->allocation.block.address);
            releases.push_back(std::move(held->release));
            held = held_.erase(held);
        }
    }
    for (const auto& release : releases) {
        release();
    }
    return !releases.empty();
}

}  // namespace clcheck::layer
