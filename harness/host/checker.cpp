// Commands, from the call to the wait. Their parts in the host's memory and in kernels have files of their own.

#include "host/checker.hpp"

#include <algorithm>
#include <utility>

#include "host/rules/access_rules.hpp"
#include "host/rules/host_memory_rules.hpp"

namespace clcheck::host {

void Checker::report(std::optional<Finding> finding) const {
    if (finding) {
        report_(std::move(*finding));
    }
}

Attempt Checker::begin(Request& request) {
    auto* queue = objects_.detailsOf<QueueOrder>(request.queue);
    if (queue == nullptr) {
        return {};
    }
    const auto* kernel = objects_.detailsOf<Kernel>(request.kernel);
    const auto command = std::make_shared<Command>(Command{.function = request.function,
                                                           .kernel = kernel != nullptr ? kernel->name : "",
                                                           .site = request.site,
                                                           .queue = request.queue,
                                                           .hasEvent = request.hasEvent});
    for (const void* event : request.waitList) {
        const auto* awaited = objects_.detailsOf<CommandPointer>(event);
        awaited != nullptr ? command->clock.join((*awaited)->clock) : command->clock.add(Tick::ofNewGate());
    }
    if (request.runsHostCode) {
        command->clock.add(Tick::ofNewGate());
    }
    command->tick = queue->enqueue(command->clock, request.fence);
    timeline_.addCommand(command);

    Attempt attempt{.command = command, .isMapping = request.isMapping};
    for (Touch& touch : request.touches) {
        attempt.accesses.push_back(addAccess(attempt, touch.memory, touch.way != Touch::Way::Read,
                                             Region(touch.region).shiftedBy(touch.memory.span.begin)));
        checkAgainstMappings(request, touch, *attempt.accesses.back(), attempt);
    }
    for (Transfer& transfer : request.transfers) {
        beginTransfer(transfer, request, attempt);
    }
    if (kernel != nullptr) {
        beginLaunch(request, *kernel, attempt);
        const ObjectPointer& context = objects_.find(request.queue)->parent;
        attempt.launch->mayBeUnordered = knowsOrder_ && (!queue->isInOrder() || !context || context->queues > 1);
    }
    return attempt;
}

AccessPointer Checker::addAccess(Attempt& attempt, const Memory& memory, bool isWrite, Region region) {
    constexpr std::size_t mostRivals = 512;
    const Command& command = *attempt.command;
    Storage& storage = *memory.storage;
    auto access = std::make_shared<Access>(Access{attempt.command, isWrite, std::move(region)});
    for (const AccessPointer& other : storage.outstanding) {
        if ((isWrite || other->isWrite) && !command.clock.follows(other->command->tick) && knowsOrder_ &&
            other->region.hull().overlaps(access->region.hull()) && rivals_.size() < mostRivals) {
            rivals_.push_back(
                {memory.storage, other, access, command.clock.isGated() || other->command->clock.isGated()});
        }
    }
    storage.addAccess(access);
    // Programs free a block right after they have unmapped it, and no driver minds.
    if (storage.isShared && !attempt.isMapping) {
        storage.users.add(command.tick);
    }
    if (storage.hostBlock) {
        storage.users.add(command.tick);
        if (storage.hostBlock->freed && attempt.findings.empty()) {
            attempt.findings.push_back(freedUnderBuffer(storage, &command));
        }
    }
    if (isWrite) {
        blocks_.distrustMappings(&storage, {});
    }
    return access;
}

void Checker::checkAgainstMappings(const Request& request, const Touch& touch, const Access& access, Attempt& attempt) {
    for (const Mapping& mapping : blocks_.mappings()) {
        // A transfer between a buffer and its own mapping is how some programs publish pinned memory.
        const auto staysInside = [&](const Transfer& transfer) { return transfer.host.hull().overlaps(mapping.host); };
        if (mapping.storage != touch.memory.storage || request.isMapping ||
            std::ranges::any_of(request.transfers, staysInside)) {
            continue;
        }
        if (auto finding = checkMappedRegion(access, mapping)) {
            attempt.findings.push_back(std::move(*finding));
        }
    }
}

void Checker::end(const Request& request, Attempt& attempt, bool isAccepted) {
    if (!attempt.command) {
        if (isAccepted) {
            loseTrackOfOrder();
        }
        return;
    }
    for (std::size_t index = 0; index < attempt.accesses.size(); ++index) {
        const AccessPointer& access = attempt.accesses[index];
        const Touch& touch = request.touches[index];
        access->state = isAccepted ? Access::State::Exact : Access::State::Unknown;
        touch.memory.storage->settle(access);
        if (isAccepted) {
            rememberTouch(request, touch, *access);
        }
    }
    if (!isAccepted) {
        timeline_.removeCommand(attempt.command);
        std::erase_if(transfers_, [&](const Transfer& transfer) { return transfer.command == attempt.command; });
    }
    for (Finding& finding : std::exchange(attempt.findings, {})) {
        report(isAccepted ? std::optional(std::move(finding)) : std::nullopt);
    }
    judgeRivals();
    if (isAccepted && request.isBlocking) {
        wait(attempt.command->clock, request.site);
    }
}

void Checker::judgeRivals() {
    for (Rivals& rivals : rivals_) {
        const Command& first = *rivals.first->command;
        const Command& second = *rivals.second->command;
        if (rivals.wasGated && !first.clock.isGated() && !second.clock.isGated()) {
            rivals.wasGated = false;
            // The host had waited for one of them before it let the other start.
            if (first.tick.isComplete() || second.tick.isComplete()) {
                rivals.storage = nullptr;
                continue;
            }
        }
        const auto either = [&](Access::State state) {
            return rivals.first->state == state || rivals.second->state == state;
        };
        if (either(Access::State::Unknown) || (!rivals.wasGated && !either(Access::State::Awaited))) {
            report(timeline_.between(checkRivals(rivals), rivals.first->command, rivals.second->command));
            rivals.storage = nullptr;
        }
    }
    std::erase_if(rivals_, [](const Rivals& rivals) { return !rivals.storage; });
}

void Checker::wait(const Clock& clock, CallSite site) {
    clock.complete();
    const auto isOver = [](const Transfer& transfer) { return transfer.command->tick.isComplete(); };
    for (const Transfer& transfer : transfers_) {
        if (isOver(transfer)) {
            judgeSource(transfer, site);
        }
    }
    std::erase_if(transfers_, isOver);
    timeline_.addWait(clock, site);
    judgeRivals();
}

void Checker::release(const ObjectPointer& object, CallSite site) {
    if (const auto* memory = std::get_if<Memory>(&object->details); memory != nullptr && object->references == 1) {
        blocks_.removeMappingsOf(object->handle);
        if (!memory->isSubBuffer && object->children == 0) {
            judgeFirstParts(*memory->storage);
        }
        // The callback tells the program that these are over.
        for (const AccessPointer& access : memory->storage->outstanding) {
            if (memory->storage->hasDestructorCallback) {
                wait(access->command->clock, site);
            }
        }
    }
    objects_.release(object, site);
}

void Checker::loseTrackOfOrder() {
    knowsOrder_ = false;
    rivals_.clear();
    transfers_.clear();
}

}  // namespace clcheck::host
