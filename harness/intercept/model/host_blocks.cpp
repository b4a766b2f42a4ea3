#include "intercept/model/host_blocks.hpp"

#include <xxhash.h>

#include <algorithm>

namespace clcheck::host {

std::optional<HostBlock> HostBlocks::blockAt(std::size_t address) const {
    std::optional<HostBlock> block;
    for (const Mapping& mapping : mappings_) {
        // The mapping of a host pointer lies in the program's own memory, which may go on beyond it.
        if (mapping.host.contains(address) && mapping.storage->hostAddress == 0 && !mapping.storage->isShared &&
            (!block || block->span.end < mapping.host.end)) {
            block = {.origin = HostBlock::Origin::Mapping, .span = mapping.host, .created = mapping.command->site};
        }
    }
    if (const auto next = sharedVirtual_.upper_bound(address); !block && next != sharedVirtual_.begin()) {
        if (const auto& [span, site] = std::prev(next)->second; span.contains(address)) {
            block = {.origin = HostBlock::Origin::SharedVirtual, .span = span, .created = site};
        }
    }
    return block ? block : process_.blockAt(address);
}

std::optional<HostBlock> HostBlocks::roomAt(std::size_t address) const {
    if (auto block = blockAt(address)) {
        return block;
    }
    const auto end = process_.frameEndAbove(address);
    return end ? std::optional(HostBlock{.origin = HostBlock::Origin::StackFrame, .span = {address, *end}})
               : std::nullopt;
}

std::optional<std::uint64_t> HostBlocks::hashOf(const Region& region, bool isKept) const {
    if (!isKept && !process_.isReadable(region.hull())) {
        return std::nullopt;
    }
    std::uint64_t hash = 0;
    for (const Span& span : region.spans()) {
        hash = XXH3_64bits_withSeed(reinterpret_cast<const void*>(span.begin), span.size(), hash);
    }
    return hash;
}

bool HostBlocks::isSharedWithDevice(Span span) const {
    const auto next = sharedVirtual_.lower_bound(span.end);
    return (next != sharedVirtual_.begin() && std::prev(next)->second.first.overlaps(span)) ||
           !storagesIn(span).empty() || std::ranges::any_of(mappings_, [&](const Mapping& mapping) {
               return mapping.host.overlaps(span) && !mapping.command->tick.isComplete();
           });
}

std::shared_ptr<WatchedBlock> HostBlocks::watch(std::size_t address) {
    const auto block = blockAt(address);
    if (!block || block->origin != HostBlock::Origin::Heap || !process_.canWatch()) {
        return nullptr;
    }
    auto shared = watched(block->span.begin);
    if (!shared) {
        shared = {new WatchedBlock{block->span}, [this](WatchedBlock* old) {
                      watched_.erase(old->span.begin);
                      process_.unwatch(old->span.begin, old->freed.has_value());
                      delete old;
                  }};
        watched_[block->span.begin] = shared;
        process_.watch(block->span.begin);
    }
    return shared;
}

std::shared_ptr<WatchedBlock> HostBlocks::watched(std::size_t block) const {
    const auto entry = watched_.find(block);
    return entry == watched_.end() ? nullptr : entry->second.lock();
}

void HostBlocks::useAsStorage(const std::shared_ptr<Storage>& storage, std::size_t address) {
    storage->hostAddress = address;
    storage->hostBlock = watch(address);
    const auto isGone = [](const auto& entry) { return entry.second.expired(); };
    if (storages_.size() >= nextSweep_) {
        std::erase_if(storages_, isGone);
        nextSweep_ = 2 * storages_.size() + 1;
    }
    storages_.emplace(address, storage);
    largestStorage_ = std::max(largestStorage_, storage->size);
}

std::vector<std::shared_ptr<Storage>> HostBlocks::storagesIn(Span span) const {
    std::vector<std::shared_ptr<Storage>> found;
    auto entry = storages_.lower_bound(span.begin - std::min(span.begin, largestStorage_));
    for (; entry != storages_.end() && entry->first < span.end; ++entry) {
        if (auto storage = entry->second.lock(); storage && entry->first + storage->size > span.begin) {
            found.push_back(std::move(storage));
        }
    }
    return found;
}

void HostBlocks::addMapping(Mapping mapping) {
    // Some programs never unmap.
    constexpr std::size_t mostMappings = 256;
    if (mappings_.size() == mostMappings) {
        mappings_.erase(mappings_.begin());
    }
    mappings_.push_back(std::move(mapping));
}

const Mapping* HostBlocks::findMapping(const void* handle, std::size_t address) const {
    // An address that was given out twice does not say which mapping ends. Take the one that could raise an error.
    const Mapping* found = nullptr;
    for (const Mapping& mapping : mappings_) {
        if (mapping.handle == handle && mapping.host.begin == address && (found == nullptr || mapping.isWritable)) {
            found = &mapping;
        }
    }
    return found;
}

void HostBlocks::removeMapping(const Mapping* mapping) {
    mappings_.erase(mappings_.begin() + (mapping - mappings_.data()));
}

void HostBlocks::removeMappingsOf(const void* handle) {
    std::erase_if(mappings_, [&](const Mapping& mapping) { return mapping.handle == handle; });
}

void HostBlocks::distrustMappings(const Storage* storage, Span host) {
    for (Mapping& mapping : mappings_) {
        if (mapping.storage.get() == storage || mapping.host.overlaps(host)) {
            mapping.hash.reset();
        }
    }
}

}  // namespace clcheck::host
