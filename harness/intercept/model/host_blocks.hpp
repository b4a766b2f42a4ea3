#pragma once

#include <map>
#include <memory>
#include <vector>

#include "intercept/model/memory.hpp"

namespace clcheck::host {

/// A command's use of the host's memory.
struct Transfer {
    CommandPointer command;
    Region host;
    bool fillsHost = false;
    std::optional<std::uint64_t> hash;  ///< Of a source that nothing is allowed to change.
    std::shared_ptr<WatchedBlock> block;
};

/// The host's memory, as far as OpenCL has a part in it.
class HostBlocks {
public:
    explicit HostBlocks(HostMemory& process) : process_(process) {}

    [[nodiscard]] std::optional<HostBlock> blockAt(std::size_t address) const;
    /// As `blockAt`, but a variable on the stack counts too, with the most room that it can have.
    [[nodiscard]] std::optional<HostBlock> roomAt(std::size_t address) const;
    /// Empty when the memory is gone.
    [[nodiscard]] std::optional<std::uint64_t> hashOf(const Region& region, bool isKept) const;
    /// Whether the device may change the memory without a transfer.
    [[nodiscard]] bool isSharedWithDevice(Span span) const;

    /// Null unless the address lies in a block of the program's heap.
    std::shared_ptr<WatchedBlock> watch(std::size_t address);
    [[nodiscard]] std::shared_ptr<WatchedBlock> watched(std::size_t block) const;

    void addSharedVirtual(Span span, CallSite site) { sharedVirtual_[span.begin] = {span, site}; }
    void removeSharedVirtual(std::size_t address) { sharedVirtual_.erase(address); }

    void useAsStorage(const std::shared_ptr<Storage>& storage, std::size_t address);
    [[nodiscard]] std::vector<std::shared_ptr<Storage>> storagesIn(Span span) const;

    void addMapping(Mapping mapping);
    /// Null if the object has no mapping at this address.
    [[nodiscard]] const Mapping* findMapping(const void* handle, std::size_t address) const;
    void removeMapping(const Mapping* mapping);
    void removeMappingsOf(const void* handle);
    [[nodiscard]] const std::vector<Mapping>& mappings() const { return mappings_; }
    /// These mappings may now change with no fault of the host's.
    void distrustMappings(const Storage* storage, Span host);

private:
    HostMemory& process_;
    std::map<std::size_t, std::weak_ptr<WatchedBlock>> watched_;
    std::map<std::size_t, std::pair<Span, CallSite>> sharedVirtual_;
    std::multimap<std::size_t, std::weak_ptr<Storage>> storages_;
    std::size_t largestStorage_ = 0;
    std::size_t nextSweep_ = 0;
    std::vector<Mapping> mappings_;
};

}  // namespace clcheck::host
