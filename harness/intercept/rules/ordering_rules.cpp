#include "intercept/rules/ordering_rules.hpp"

#include <fmt/core.h>

#include "core/support/text.hpp"
#include "intercept/rules/wording.hpp"

namespace clcheck::host {
namespace {

const char* verbOf(bool isWrite) {
    return isWrite ? "writes" : "reads";
}

const char* verbOf(const Access& access) {
    return access.state == Access::State::Exact ? verbOf(access.isWrite) : (access.isWrite ? "may write" : "may read");
}

/// `what` goes on from the second command's name, and `firstDoes` from the first's.
Finding unordered(Rule rule, const Command& first, const Command& second, const std::string& what,
                  const std::string& firstDoes) {
    const bool isOneQueue = first.queue == second.queue;
    Finding finding =
        findingOf(rule, second.site.location(),
                  Sentence("{} {}, which {} {} {}; nothing orders the two", second.name(), what, first.name(),
                           firstDoes, isOneQueue ? "in the same out-of-order queue" : "in another queue"),
                  fmt::format("{} into this command's wait list, or {} before this one is enqueued",
                              first.hasEvent ? "put the event of the other command"
                                             : "have the other command give an event, and put it",
                              isOneQueue ? "enqueue a barrier" : "call clFinish on the other queue"));
    finding.notes = {{first.name() + " is enqueued here", first.site.location()}};
    return finding;
}

}  // namespace

std::optional<Finding> checkConflicts(const Conflicts& conflicts) {
    const Access& first = *conflicts.first;
    const Access& second = *conflicts.second;
    // The order of transfers in the host's memory has a rule of its own.
    if (first.state == Access::State::Unknown || second.state == Access::State::Unknown ||
        (first.isHostSide && second.isHostSide)) {
        return std::nullopt;
    }
    // A buffer may not be changed from two queues at once, even with atomics.
    const bool allowsAtomics = conflicts.storage->isShared || first.command->queue == second.command->queue;
    const bool mayBeAtomics = allowsAtomics && first.mayBeAtomic && second.mayBeAtomic;
    // In fine-grained memory they can order the plain accesses as well.
    if (mayBeAtomics && (conflicts.storage->isFineGrained || (first.isOnlyAtomic && second.isOnlyAtomic))) {
        return std::nullopt;
    }
    const bool isCertain = first.state == Access::State::Exact && second.state == Access::State::Exact && !mayBeAtomics;
    const Region shared = first.region.sharedWith(second.region);
    if (shared.empty()) {
        return std::nullopt;
    }
    const Storage& storage = *conflicts.storage;
    const std::string noun = nounOf(storage);
    const auto through = [](const Access& access) {
        return access.parameter.empty() ? "" : fmt::format(" as `{}`", access.parameter);
    };
    Finding finding = unordered(
        isCertain ? Rule::UnorderedCommands : Rule::PossiblyUnordered, *first.command, *second.command,
        fmt::format("{} {} of {}{}", verbOf(second), partInWords(storage, shared), withArticle(noun), through(second)),
        verbOf(first) + through(first));
    finding.object = second.parameter.empty() ? first.parameter : second.parameter;
    if (mayBeAtomics) {
        finding.notes.push_back({"both kernels use atomics; if only those meet in these bytes, nothing is wrong"});
    }
    finding.notes.push_back({fmt::format("the {} is created here", noun), storage.created.location()});
    return finding;
}

std::optional<Finding> checkTransferOrder(const Transfer& first, const Transfer& second) {
    if ((!first.fillsHost && !second.fillsHost) || second.command->clock.follows(first.command->tick) ||
        first.command->clock.isBlocked() || second.command->clock.isBlocked()) {
        return std::nullopt;
    }
    const Region shared = first.host.sharedWith(second.host);
    if (shared.empty()) {
        return std::nullopt;
    }
    return unordered(
        Rule::UnorderedTransfers, *first.command, *second.command,
        fmt::format("{} {} of the host's memory", verbOf(second.fillsHost), counted(shared.byteCount(), "byte")),
        verbOf(first.fillsHost));
}

}  // namespace clcheck::host
