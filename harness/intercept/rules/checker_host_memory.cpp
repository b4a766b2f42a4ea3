// Transfers, mappings and the heap.

#include <algorithm>

#include "intercept/rules/access_rules.hpp"
#include "intercept/rules/checker.hpp"
#include "intercept/rules/host_memory_rules.hpp"
#include "intercept/rules/lost_checks.hpp"

namespace clcheck::host {

void Checker::beginTransfer(Transfer& transfer, const Request& request, Attempt& attempt) {
    constexpr std::size_t mostTransfers = 1 << 16;
    transfer.command = attempt.command;
    const Span hull = transfer.host.hull();
    if (transfer.fillsHost) {
        blocks_.distrustMappings(nullptr, hull);
    }
    if (transfer.host.empty()) {
        return;
    }
    bool isBeingFilled = !forgottenFills_.isComplete();
    for (Transfer* overlapping : transfers_.on(hull, !transfer.fillsHost)) {
        Transfer& other = *overlapping;
        if ((!other.fillsHost && !transfer.fillsHost) || other.command == transfer.command) {
            continue;
        }
        if (auto finding = timeline_.between(checkTransferOrder(other, transfer), other.command, transfer.command)) {
            attempt.findings.push_back(std::move(*finding));
        }
        isBeingFilled = isBeingFilled || other.fillsHost;
        // The last chance to tell the host's changes from those of this transfer.
        if (transfer.fillsHost) {
            judgeSource(other, request.site);
            other.hash.reset();
        }
    }
    if (request.isBlocking) {
        return;
    }
    Transfer outstanding = transfer;
    outstanding.block = blocks_.watch(hull.begin);
    // A program may fill the source of a blocked transfer until it sets the user event.
    if (!transfer.fillsHost && !isBeingFilled && !transfer.command->clock.isBlocked() &&
        !blocks_.isSharedWithDevice(hull)) {
        outstanding.hash = blocks_.hashOf(transfer.host, outstanding.block != nullptr);
    }
    if (transfers_.size() == mostTransfers) {
        if (transfers_.begin()->fillsHost) {
            forgottenFills_.add(transfers_.begin()->command->tick);
        }
        report(lostCheck(
            "host-memory",
            Sentence(
                "too many transfers are outstanding, so the host's memory of the oldest is not watched until its wait"),
            transfers_.begin()->command->site));
        transfers_.removeOldest();
    }
    transfers_.add(std::move(outstanding));
}

void Checker::judgeSource(const Transfer& transfer, CallSite site) const {
    report(timeline_.untilNow(checkSourceUnchanged(transfer, blocks_, site), transfer.command,
                              "the host changes the source, before this call", site));
}

void Checker::stopHashing(Span host, CallSite site) {
    for (Transfer* transfer : transfers_.on(host)) {
        judgeSource(*transfer, site);
        transfer->hash.reset();
    }
}

void Checker::map(const Request& request, const CommandPointer& command, const void* handle, Span host) {
    const Touch& touch = request.touches.front();
    Mapping mapping{.command = command,
                    .handle = handle,
                    .storage = touch.memory.storage,
                    .region = Region(touch.region).shiftedBy(touch.memory.span.begin),
                    .objectSpan = touch.memory.span,
                    .host = host,
                    .isWritable = touch.way != Touch::Way::Read};
    // On many devices its pointer still leads to the contents after the unmap.
    mapping.storage->mayChangeUnseen = true;
    const auto isShared = [&](const Mapping& other) { return other.storage == mapping.storage && other.isWritable; };
    // Between an image's rows lie pixels that are not mapped, and the program's own memory is always its to write.
    if (!mapping.isWritable && request.isBlocking && !touch.memory.image && mapping.storage->hostAddress == 0 &&
        std::ranges::none_of(blocks_.mappings(), isShared)) {
        mapping.hash = blocks_.hashOf(Region(host), true);
    }
    blocks_.addMapping(std::move(mapping));
}

void Checker::unmap(const void* handle, std::size_t address, CallSite site) {
    const Mapping* mapping = blocks_.findMapping(handle, address);
    if (mapping == nullptr) {
        return;
    }
    // Transfers that were enqueued before the unmap may still run, but the memory is no longer there to look at.
    stopHashing(mapping->host, site);
    // A map needs no wait if it only serves commands.
    if (mapping->command->tick.isComplete() || transfers_.on(mapping->host).empty()) {
        report(checkUnmap(*mapping, blocks_, site));
    }
    blocks_.removeMapping(mapping);
}

bool Checker::free(std::size_t block, CallSite site) {
    const auto watched = blocks_.watched(block);
    if (!watched) {
        return false;
    }
    watched->freed = site;
    for (Transfer* inBlock : transfers_.on(watched->span)) {
        if (Transfer& transfer = *inBlock; transfer.block == watched) {
            report(timeline_.untilNow(freedInTransfer(transfer), transfer.command, "the host frees the memory", site));
            // One finding is enough for it.
            transfer.hash.reset();
            transfer.fillsHost = false;
        }
    }
    for (const auto& storage : blocks_.storagesIn(watched->span)) {
        if (storage->hostBlock == watched && !storage->users.isComplete()) {
            report(freedUnderBuffer(*storage, nullptr));
        }
    }
    return true;
}

void Checker::exit() {
    for (const Transfer& transfer : transfers_) {
        report(timeline_.untilNow(checkAwaited(transfer), transfer.command, "the program ends", {}));
    }
    for (const auto& [handle, object] : objects_.all()) {
        if (const auto* memory = std::get_if<Memory>(&object->details)) {
            judgeFirstParts(*memory->storage);
            draining_.push_back(memory->storage);
        }
    }
    for (const auto& storage : std::exchange(draining_, {})) {
        report(checkLaunchAwaited(*storage));
        storage->lastWritingLaunch = nullptr;
    }
}

}  // namespace clcheck::host
