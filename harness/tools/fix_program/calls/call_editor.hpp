#pragma once

#include <functional>

#include "tools/fix_program/kernel_sources.hpp"

namespace clcheck::fix {

using suspects::CallPart;

/// Calls that one change of the host's source would change together.
struct CallGroup {
    std::vector<const SeenCall*> calls;
    std::set<std::string> sites;
    bool isInCallee = false;
    int cost = 0;

    [[nodiscard]] const SeenCall& first() const { return *calls.front(); }
};

/// The line of each stack's call, as far as it is known.
using CallLines = std::map<std::string, Location>;

/// Collects edits of calls, leaving out those that change nothing or do the same as a likelier one.
class CallEditor {
public:
    CallEditor(const std::vector<SeenCall>& seen, const KernelSources& known, const CallLines& lines);

    const std::vector<SeenCall>& calls;
    const KernelSources& sources;

    /// The calls of each stack, and those of each line that several stacks end at. `sitesOf` gives the stacks that a
    /// call is grouped by, and none to leave it out.
    [[nodiscard]] std::vector<CallGroup> groups(
        const std::function<std::vector<std::string>(const SeenCall&)>& sitesOf) const;
    [[nodiscard]] std::vector<CallGroup> groups(CallKind kind) const;

    /// The call that made the buffer or image; null if that is not known.
    [[nodiscard]] const SeenCall* creationOf(std::uint64_t memory) const;
    [[nodiscard]] std::uint64_t sizeOfMemory(std::uint64_t memory) const;
    /// Such as "the buffer made on line 12".
    [[nodiscard]] std::string nameOfMemory(std::uint64_t memory) const;
    /// The others of its sort that exist by the time of the call, the most alike first.
    [[nodiscard]] std::vector<std::uint64_t> otherMemory(std::uint64_t memory, const SeenCall& call) const;
    /// The numbers that a launch's scalars and memory suggest as sizes, with their names.
    [[nodiscard]] std::map<std::uint64_t, std::string> sizesAround(const SeenCall& launch) const;

    /// `describe` gets the old and the new fields of the first call that changes.
    using Describe = std::function<std::string(const CallFields&, const CallFields&)>;
    void add(const CallGroup& group, const FieldFormulas& formulas, int cost, CallPart part, const Describe& describe);
    void add(const CallGroup& group, const FieldFormulas& formulas, int cost, const std::string& message);
    /// `effect` is equal for edits that do the same.
    void add(ProgramEdit edit, const std::string& effect);

    [[nodiscard]] std::vector<ProgramEdit> take() { return std::move(edits_); }

private:
    const CallLines& lines_;
    std::map<std::uint64_t, const SeenCall*> creations_;
    std::vector<ProgramEdit> edits_;
    std::map<std::string, std::size_t> byEffect_;
};

inline Formula constant(std::uint64_t value) {
    return {.times = value};
}

inline Formula scaled(CallField field, std::uint64_t times = 1, std::uint64_t divisor = 1) {
    return {{field}, times, divisor};
}

/// By which a size is wrong if it counts the wrong thing, such as elements for bytes. Each with what it adds to the
/// cost.
inline constexpr std::array<std::pair<std::uint64_t, int>, 5> usualFactors{{{4, 0}, {2, 0}, {8, 3}, {3, 5}, {16, 7}}};

// One file for each family.
void proposeLaunchEdits(CallEditor& editor);
void proposeArgumentEdits(CallEditor& editor);
void proposeTransferEdits(CallEditor& editor);
void proposeMemoryEdits(CallEditor& editor);
void proposeOptionEdits(CallEditor& editor);

std::vector<ProgramEdit> listCallEdits(const std::vector<SeenCall>& calls, const KernelSources& sources,
                                       const CallLines& lines);

}  // namespace clcheck::fix
