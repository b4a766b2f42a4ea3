#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/results/rule.hpp"

namespace clcheck {

/// A span on one line of the user's source. Lines and byte columns count from 1; line 0 means no place.
struct Location {
    std::string file;
    unsigned line = 0;
    unsigned column = 0;
    unsigned length = 0;

    bool operator==(const Location&) const = default;
};

using WorkItem = std::array<std::uint64_t, 3>;

/// A further fact about a finding, such as the other side of a race.
struct Note {
    std::string message;
    Location location;
};

/// A command of the host program, or a call of the host's own, near a finding about their order.
struct TimelineEntry {
    std::string name;
    std::string queue;  ///< In words. Empty for the host.
    Location location;
    std::vector<std::size_t> after;  ///< The earlier entries that it waits for, leaving out those that this implies.
    bool isUnordered = false;        ///< Two entries are: the later should wait for the earlier, and does not.
};

/// Everything that went wrong in one way at one site.
struct Finding {
    Kind kind = Kind::Unchecked;
    std::optional<Rule> rule;  ///< Missing in results that release 0.1 saved.
    Severity severity = Severity::Error;
    Location location;
    std::string message;
    std::uint64_t count = 1;
    std::optional<WorkItem> workItem;  ///< The global id whose values the message quotes.
    std::string object;                ///< The buffer or variable concerned, if there is one.
    std::vector<Note> notes;
    std::string help;  ///< How such a fault is usually fixed.
    /// The mistake and the line to change, where that is known and is not the site itself.
    std::optional<Note> origin;
    std::vector<Location> fedBy;          ///< The places whose values can flow into the site.
    std::vector<TimelineEntry> timeline;  ///< In the order of the program's calls.
};

/// With the kind and severity of the rule, and its help unless other is given.
Finding findingOf(Rule rule, Location location, std::string message, std::string help = {});

}  // namespace clcheck
