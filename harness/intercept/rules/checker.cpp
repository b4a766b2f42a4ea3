// Commands, from the call to the wait. Their parts in the host's memory and in kernels have files of their own.

#include "intercept/rules/checker.hpp"

#include <algorithm>
#include <utility>

#include "intercept/rules/access_rules.hpp"
#include "intercept/rules/host_memory_rules.hpp"
#include "intercept/rules/lifetime_rules.hpp"
#include "intercept/rules/lost_checks.hpp"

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
        awaited != nullptr ? command->clock.join((*awaited)->clock) : command->clock.add(Tick::ofNewBlocker());
    }
    command->clock.join(queue->before(request.fence));
    Attempt attempt{.command = command, .predecessors = command->clock, .isMapping = request.isMapping};
    if (request.runsHostCode) {
        command->clock.add(Tick::ofNewBlocker());
    }
    command->tick = queue->enqueue(command->clock, request.fence);
    everything_.add(command->tick);
    timeline_.addCommand(command);

    for (Touch& touch : request.touches) {
        attempt.accesses.push_back(addAccess(attempt, touch.memory, touch.way != Touch::Way::Read,
                                             Region(touch.region).shiftedBy(touch.memory.span.begin)));
        attempt.accesses.back()->isHostSide = touch.isHostSide;
        checkAgainstMappings(request, touch, *attempt.accesses.back(), attempt);
    }
    if (request.touches.size() == 2 && request.transfers.empty()) {
        const auto hostSpan = [&](std::size_t side) {
            return request.touches[side].memory.storage->hostSpanOf(attempt.accesses[side]->region.hull());
        };
        if (hostSpan(0).overlaps(hostSpan(1))) {
            if (auto finding =
                    checkAliasedHostPointers(*command, request.touches[0].memory, request.touches[1].memory)) {
                attempt.findings.push_back(std::move(*finding));
            }
        }
    }
    for (Transfer& transfer : request.transfers) {
        beginTransfer(transfer, request, attempt);
    }
    if (kernel != nullptr) {
        const std::size_t conflictsBefore = conflicts_.size();
        beginLaunch(request, *kernel, attempt);
        const ObjectPointer& context = objects_.find(request.queue)->parent;
        attempt.launch->mayBeUnordered =
            !queue->isInOrder() || !context || context->queues > 1 || conflicts_.size() > conflictsBefore;
    }
    return attempt;
}

void Checker::findConflicts(Attempt& attempt, const std::shared_ptr<Storage>& storage, const AccessPointer& access) {
    constexpr std::size_t mostConflicts = 4096;
    const Command& command = *attempt.command;
    const Span hull = access->region.hull();
    bool isComplete = std::ranges::none_of(storage->forgotten, [&](const ForgottenAccesses& old) {
        return (access->isWrite || old.isWrite) && old.hull.overlaps(hull) &&
               !attempt.predecessors.follows(old.commands);
    });
    for (const AccessPointer& other : storage->outstanding) {
        if ((access->isWrite || other->isWrite) && other->command != attempt.command &&
            other->region.hull().overlaps(hull) && !attempt.predecessors.follows(other->command->tick)) {
            isComplete = isComplete && conflicts_.size() < mostConflicts;
            if (conflicts_.size() < mostConflicts) {
                conflicts_.push_back(
                    {storage, other, access, command.clock.isBlocked() || other->command->clock.isBlocked()});
            }
        }
    }
    access->missesConflicts = !isComplete;
}

void Checker::settle(Storage& storage, const AccessPointer& access) {
    if (std::exchange(access->missesConflicts, false) && access->state != Access::State::Unknown) {
        report(lostCheck(
            "ordering",
            Sentence(
                "{} is not compared with all earlier commands on its memory object, because too many are outstanding",
                access->command->name()),
            access->command->site));
    }
    storage.settle(access);
}

AccessPointer Checker::addAccess(Attempt& attempt, const Memory& memory, bool isWrite, Region region) {
    const Command& command = *attempt.command;
    Storage& storage = *memory.storage;
    auto access = std::make_shared<Access>(Access{attempt.command, isWrite, std::move(region)});
    findConflicts(attempt, memory.storage, access);
    storage.addAccess(access);
    // Programs free a block right after they have unmapped it, and no driver minds.
    if (!storage.isShared || !attempt.isMapping) {
        storage.users.join(command.clock);
    }
    if (storage.hostBlock && storage.hostBlock->freed && attempt.findings.empty()) {
        attempt.findings.push_back(freedUnderBuffer(storage, &command));
    }
    if (isWrite) {
        blocks_.distrustMappings(&storage, {});
    }
    if (isWrite && storage.hostAddress != 0) {
        stopHashing(storage.hostSpanOf(access->region.hull()), command.site);
    }
    return access;
}

void Checker::checkAgainstMappings(const Request& request, const Touch& touch, const Access& access, Attempt& attempt) {
    for (const Mapping& mapping : blocks_.mappings()) {
        // A transfer between a buffer and its own mapping is how some programs publish pinned memory.
        const auto staysInside = [&](const Transfer& transfer) { return transfer.host.hull().overlaps(mapping.host); };
        if (mapping.storage != touch.memory.storage || touch.isHostSide ||
            std::ranges::any_of(request.transfers, staysInside)) {
            continue;
        }
        std::optional<Finding> finding;
        if (request.isMapping) {
            finding = request.isUnmap ? std::nullopt : checkOverlappingMaps(access, mapping);
        } else {
            finding = checkMappedRegion(access, mapping);
            finding = finding ? finding : checkMappedObject(access, touch.memory, mapping);
        }
        if (finding) {
            attempt.findings.push_back(std::move(*finding));
        }
    }
}

void Checker::end(const Request& request, Attempt& attempt, bool isAccepted) {
    if (!attempt.command) {
        if (isAccepted) {
            forgetOutstanding(request.function, request.site);
        }
        return;
    }
    for (std::size_t index = 0; index < attempt.accesses.size(); ++index) {
        const AccessPointer& access = attempt.accesses[index];
        const Touch& touch = request.touches[index];
        access->state = isAccepted ? Access::State::Exact : Access::State::Unknown;
        settle(*touch.memory.storage, access);
        if (isAccepted && !touch.isHostSide) {
            rememberTouch(request, touch, *access);
        }
    }
    if (!isAccepted) {
        timeline_.removeCommand(attempt.command);
        transfers_.removeIf([&](const Transfer& transfer) { return transfer.command == attempt.command; });
    }
    for (Finding& finding : std::exchange(attempt.findings, {})) {
        report(isAccepted ? std::optional(std::move(finding)) : std::nullopt);
    }
    judgeConflicts();
    if (isAccepted && request.isBlocking) {
        wait(attempt.command->clock, request.site);
    }
}

void Checker::judgeConflicts() {
    for (Conflicts& conflicts : conflicts_) {
        const Command& first = *conflicts.first->command;
        const Command& second = *conflicts.second->command;
        if (conflicts.wasBlocked && !first.clock.isBlocked() && !second.clock.isBlocked()) {
            conflicts.wasBlocked = false;
            // The host had waited for one of them before it let the other start.
            if (first.tick.isComplete() || second.tick.isComplete()) {
                conflicts.storage = nullptr;
                continue;
            }
        }
        const auto either = [&](Access::State state) {
            return conflicts.first->state == state || conflicts.second->state == state;
        };
        if (either(Access::State::Unknown) || (!conflicts.wasBlocked && !either(Access::State::Awaited))) {
            report(timeline_.between(checkConflicts(conflicts), conflicts.first->command, conflicts.second->command));
            conflicts.storage = nullptr;
        }
    }
    std::erase_if(conflicts_, [](const Conflicts& conflicts) { return !conflicts.storage; });
}

void Checker::wait(const Clock& clock, CallSite site) {
    clock.complete();
    if (onWait) {
        onWait();
    }
    const auto isOver = [](const Transfer& transfer) { return transfer.command->tick.isComplete(); };
    for (const Transfer& transfer : transfers_) {
        if (isOver(transfer)) {
            judgeSource(transfer, site);
        }
    }
    transfers_.removeIf(isOver);
    std::erase_if(draining_, [](const auto& storage) { return storage->users.isComplete(); });
    while (!unrecorded_.empty() && unrecorded_.front()->command->tick.isComplete()) {
        unrecorded_.pop_front();
    }
    timeline_.addWait(clock, site);
    judgeConflicts();
}

void Checker::release(const ObjectPointer& object, CallSite site) {
    if (const auto* memory = std::get_if<Memory>(&object->details); memory != nullptr && object->references == 1) {
        blocks_.removeMappingsOf(object->handle);
        if (!memory->isSubBuffer && object->children == 0) {
            judgeFirstParts(*memory->storage);
        }
        if (object->type == ObjectType::Memory) {
            report(checkReleaseBehindUserEvent(*memory, site));
        }
        if (memory->storage->hostAddress != 0 && !memory->storage->users.isComplete() &&
            std::ranges::count(draining_, memory->storage) == 0) {
            draining_.push_back(memory->storage);
        }
    }
    objects_.release(object, site);
}

void Checker::forgetOutstanding(std::string_view function, CallSite site) {
    if (!everything_.isComplete()) {
        report(lostCheck(
            "ordering",
            Sentence("{} may wait for earlier commands in ways that clcheck cannot see, so they count as over",
                     function),
            site));
    }
    hasUnseenCommands_ = true;
    everything_.completeCommands();
    transfers_ = {};
    wait({}, site);
}

}  // namespace clcheck::host
