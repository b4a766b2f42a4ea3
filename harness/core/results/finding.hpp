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

enum class AccessKind { Read = 1, Write = 2, Atomic = 3 };

/// A `Call` names a line of the host program: that of an OpenCL call, or of one of its callers. A `Guess` names what
/// `init` has guessed and the finding may come from.
enum class NoteRole { Declaration, Suspect, Writer, Call, Guess };

/// A further fact about a finding, such as the other side of a race.
struct Note {
    std::string message;
    Location location;
    std::optional<NoteRole> role;
    std::string kernel;       ///< Of a writer: a launch that may have written the memory.
    bool needsPlace = false;  ///< It only points somewhere, and says nothing where that place is unknown.

    static Note pointingAt(Location place, std::string words) {
        return {.message = std::move(words), .location = std::move(place), .needsPlace = true};
    }
};

enum class Mistake {
#define CLCHECK_MISTAKE(name, words) name,
#include "core/results/mistakes.inc"
};

/// The places for a new barrier: after one statement and before another, which are numbered in the order of the text.
struct BarrierGap {
    unsigned after = 0;
    unsigned before = 0;

    [[nodiscard]] bool overlaps(const BarrierGap& other) const { return after < other.before && other.after < before; }
};

/// The mistake behind a finding, and the line to change.
struct Origin {
    Mistake mistake = Mistake::AccessesOutside;
    Location location;
    std::string object;
    std::vector<std::string> details;
    std::string message;   ///< In words, which is all that a saved result keeps.
    bool isGuess = false;  ///< It fits what was seen, but so do other mistakes.
    std::optional<BarrierGap> gap;

    /// Whether the two differ at most in their objects and places.
    [[nodiscard]] bool isLike(const Origin& other) const {
        return mistake == other.mistake && details == other.details;
    }
};

Origin originOf(Mistake mistake, Location location, std::string object = {}, std::vector<std::string> details = {});
/// The same as a possibility, for what neither the index's formula nor a replay confirms.
Origin guessed(Origin origin, bool isGuess = true);

/// For one mistake that is made with several objects.
std::string originInWords(const Origin& origin, const std::vector<std::string>& objects);

struct RaceSide {
    std::string workItem;
    AccessKind access = AccessKind::Read;
    Location location;
};

struct RacePair {
    RaceSide first;
    RaceSide second;
    std::string element;
    std::string reason;
};

/// Such as "wrote".
const char* verbOf(AccessKind access);
std::string raceInWords(const RacePair& race);

/// What the formula of an index says, when that has gone past the end of an argument.
struct IndexOverrun {
    std::optional<std::uint64_t> needed;  ///< The elements that the launch reaches.
    bool followsId = false;
    bool followsData = false;
};

/// A command of the host program, or a call of the host's own, near a finding about their order.
struct TimelineEntry {
    std::string name;
    std::string queue;  ///< In words. Empty for the host.
    Location location;
    std::vector<std::size_t> after;  ///< The earlier entries that it waits for, leaving out those that this implies.
    bool isUnordered = false;        ///< Two entries are: the later should wait for the earlier, and does not.
};

/// Where a finding is, in terms that hold when lines move. Code has no comments, and is on one line.
struct CodeSite {
    std::string kernel;
    std::string function;
    std::string statement;
    std::string expression;
    std::string previousStatement;
    std::vector<std::string> macros;    ///< The definitions that the expression stands for.
    std::vector<std::string> accesses;  ///< Of a race: those that can be its other side.
};

/// Everything that went wrong in one way at one site. Its words are only ever shown: what is decided from a finding
/// is decided from its other fields.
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
    std::string help;                     ///< How such a fault is usually fixed.
    std::optional<Origin> origin;         ///< Where that is known, and is not the site itself.
    std::vector<Location> fedBy;          ///< The places whose values can flow into the site.
    std::vector<TimelineEntry> timeline;  ///< In the order of the program's calls.
    std::optional<Kind> gapIn;            ///< The one kind that an `unchecked` finding leaves a gap in.

    // These serve while findings are gathered and grouped, and are not saved.
    std::optional<AccessKind> access;
    std::optional<RacePair> race;
    std::optional<IndexOverrun> overrun;
    bool isInLocalMemory = false;
    std::string function;              ///< Of OpenCL, whose call was refused.
    std::vector<std::string> parties;  ///< What tells it from others of its rule at its place, such as a kernel's name.
    std::optional<CodeSite> code;      ///< In the text that the finding was first placed in.
    std::vector<std::size_t> silencedBy;  ///< The indices of the suppressions that cover it.
};

/// With the kind and severity of the rule, and its help unless other is given.
Finding findingOf(Rule rule, Location location, std::string message, std::string help = {});

}  // namespace clcheck
