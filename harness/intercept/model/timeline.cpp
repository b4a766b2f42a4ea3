#include "intercept/model/timeline.hpp"

#include <algorithm>
#include <bitset>

namespace clcheck::host {
namespace {

constexpr std::size_t mostMoments = 32;

using Moments = std::deque<Timeline::Moment>;
/// The two that a finding is about may come on top.
using MomentSet = std::bitset<mostMoments + 2>;

void markUnordered(Moments& moments, const CommandPointer& command) {
    const auto known = std::ranges::find(moments, command, &Timeline::Moment::command);
    (known != moments.end() ? *known : moments.emplace_front(Timeline::Moment{.command = command})).isUnordered = true;
}

/// A clock forgets what the host has waited for, but all that comes after a wait follows that wait.
bool followsDirectly(const Timeline::Moment& later, const Timeline::Moment& earlier) {
    return !earlier.command || (later.command ? later.command->clock : later.awaited).holds(earlier.command->tick);
}

/// For each moment, all that are ordered before it.
std::vector<MomentSet> pastsOf(const Moments& moments) {
    std::vector<MomentSet> pasts(moments.size());
    for (std::size_t later = 0; later < moments.size(); ++later) {
        for (std::size_t earlier = 0; earlier < later; ++earlier) {
            if (followsDirectly(moments[later], moments[earlier])) {
                pasts[later] |= pasts[earlier];
                pasts[later].set(earlier);
            }
        }
    }
    return pasts;
}

std::vector<std::size_t> nearUnordered(const Moments& moments) {
    constexpr std::size_t reach = 3;
    std::vector<std::size_t> near;
    for (std::size_t index = 0; index < moments.size(); ++index) {
        const auto first = moments.begin() + (index - std::min(index, reach));
        const auto last = moments.begin() + std::min(index + reach + 1, moments.size());
        if (std::ranges::any_of(first, last, &Timeline::Moment::isUnordered)) {
            near.push_back(index);
        }
    }
    return near;
}

/// Queues count in the order of their first use.
std::string queueName(const void* queue, std::vector<const void*>& seen) {
    if (std::ranges::count(seen, queue) == 0) {
        seen.push_back(queue);
    }
    return "queue " + std::to_string(std::ranges::find(seen, queue) - seen.begin() + 1);
}

std::vector<TimelineEntry> entriesOf(const Moments& moments) {
    const std::vector<MomentSet> pasts = pastsOf(moments);
    const std::vector<std::size_t> shown = nearUnordered(moments);
    std::vector<const void*> queues;
    std::vector<TimelineEntry> entries;
    for (const std::size_t index : shown) {
        const Timeline::Moment& moment = moments[index];
        const Command* command = moment.command.get();
        TimelineEntry entry{.name = command != nullptr ? command->name() : std::string(moment.deed),
                            .queue = command != nullptr ? queueName(command->queue, queues) : "",
                            .location = (command != nullptr ? command->site : moment.site).location(),
                            .isUnordered = moment.isUnordered};
        MomentSet implied;
        for (std::size_t earlier = entries.size(); earlier-- > 0;) {
            if (pasts[index][shown[earlier]] && !implied[shown[earlier]]) {
                entry.after.insert(entry.after.begin(), earlier);
                implied |= pasts[shown[earlier]];
            }
        }
        entries.push_back(std::move(entry));
    }
    return entries;
}

}  // namespace

void Timeline::add(Moment moment) {
    if (moments_.size() == mostMoments) {
        moments_.pop_front();
    }
    moments_.push_back(std::move(moment));
}

void Timeline::addCommand(CommandPointer command) {
    add({.command = std::move(command)});
}

void Timeline::removeCommand(const CommandPointer& command) {
    std::erase_if(moments_, [&](const Moment& moment) { return moment.command == command; });
}

void Timeline::addWait(const Clock& awaited, CallSite site) {
    // Setting a user event is no wait for a command.
    const auto isAwaited = [&](const Moment& moment) { return moment.command && awaited.holds(moment.command->tick); };
    if (std::any_of(moments_.rbegin(), moments_.rend(), isAwaited)) {
        add({.deed = "the host waits", .site = site, .awaited = awaited});
    }
}

std::optional<Finding> Timeline::between(std::optional<Finding> finding, const CommandPointer& first,
                                         const CommandPointer& second) const {
    if (finding) {
        Moments moments = moments_;
        markUnordered(moments, second);
        markUnordered(moments, first);
        finding->timeline = entriesOf(moments);
    }
    return finding;
}

std::optional<Finding> Timeline::untilNow(std::optional<Finding> finding, const CommandPointer& command,
                                          std::string_view deed, CallSite site) const {
    if (finding) {
        Moments moments = moments_;
        markUnordered(moments, command);
        moments.push_back({.deed = deed, .site = site, .isUnordered = true});
        finding->timeline = entriesOf(moments);
    }
    return finding;
}

}  // namespace clcheck::host
