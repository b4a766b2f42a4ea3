#pragma once

#include <deque>
#include <functional>
#include <map>
#include <span>
#include <vector>

#include "core/protocol/program.hpp"
#include "intercept/model/host_blocks.hpp"
#include "intercept/model/launch.hpp"
#include "intercept/model/objects.hpp"
#include "intercept/model/outstanding_transfers.hpp"
#include "intercept/model/timeline.hpp"
#include "intercept/rules/ordering_rules.hpp"

namespace clcheck::host {

/// What a command other than a launch does to a memory object.
struct Touch {
    enum class Way { Read, Write, Discard };

    Memory memory;
    Way way = Way::Read;
    Region region;            ///< From the start of the memory object.
    bool isHostSide = false;  ///< The object is the memory that a transfer takes for the host's.
    const void* handle = nullptr;
};

/// A command as the program asks for it.
struct Request {
    std::string_view function;
    CallSite site;
    const void* queue = nullptr;
    std::span<const void* const> waitList;
    Fence fence;
    bool hasEvent = false;
    bool isBlocking = false;
    bool runsHostCode = false;
    bool isMapping = false;  ///< A map or an unmap, which may concern a region that is mapped.
    bool isUnmap = false;
    std::vector<Touch> touches;
    std::vector<Transfer> transfers;  ///< Only their regions and directions.
    const void* kernel = nullptr;
    std::size_t workItems = 0;
    std::size_t groupSize = 0;
};

/// A command that the driver has yet to accept or refuse.
struct Attempt {
    CommandPointer command;  ///< Null when the model does not know the queue.
    Clock predecessors;
    std::vector<AccessPointer> accesses;  ///< One for each touch.
    std::shared_ptr<Launch> launch;
    std::vector<Finding> findings;  ///< These stand only if it is accepted.
    bool isMapping = false;
};

/// Keeps the model of the program up to date, and applies the rules to it. It calls no driver, and takes no lock.
class Checker {
public:
    using Report = std::function<void(Finding)>;

    Checker(HostMemory& process, Report report) : blocks_(process), report_(std::move(report)) {}

    [[nodiscard]] ObjectTable& objects() { return objects_; }
    [[nodiscard]] HostBlocks& blocks() { return blocks_; }
    void report(std::optional<Finding> finding) const;

    /// Call it before the driver sees the command, so that no other thread can come between.
    Attempt begin(Request& request);
    void end(const Request& request, Attempt& attempt, bool isAccepted);

    /// The arguments whose footprints the launch should record. It is known from now on which it cannot write.
    std::vector<std::size_t> planFootprints(const Launch& launch, const KernelSignature& kernel);
    /// Once a launch has run or been refused, before `end` or long after. Returns the findings that belong to the
    /// kernel. `kernel` has no parameters when its source is unknown.
    std::vector<Finding> endLaunch(const std::shared_ptr<Launch>& launch, const KernelSignature& kernel,
                                   std::span<const Footprint> footprints);
    /// The outstanding launches that had no footprints, since no command could be unordered with them. A new queue ends
    /// that.
    std::deque<std::shared_ptr<Launch>> takeUnrecordedLaunches(CallSite newQueue);
    /// For one of those. Without footprints, it counts as possibly touching all that it could.
    static void recordLate(const Launch& launch, const std::optional<std::vector<Footprint>>& footprints);

    /// For a map command that was accepted. Its request has one touch.
    void map(const Request& request, const CommandPointer& command, const void* handle, Span host);
    /// Call it before the driver can take the memory away.
    void unmap(const void* handle, std::size_t address, CallSite site);

    /// The host has learnt that these commands are over, or has set a user event.
    void wait(const Clock& clock, CallSite site);
    /// Hears of each wait, while the memory of the transfers that it ends is still kept.
    std::function<void()> onWait;
    /// The program gives up a reference.
    void release(const ObjectPointer& object, CallSite site);
    /// Returns whether the block must be kept for now.
    bool free(std::size_t block, CallSite site);
    void exit();

    /// The call may have waited for any outstanding command, or ordered it. Later commands are checked as ever.
    void forgetOutstanding(std::string_view function, CallSite site);

private:
    AccessPointer addAccess(Attempt& attempt, const Memory& memory, bool isWrite, Region region);
    /// For an access whose state has become known.
    void settle(Storage& storage, const AccessPointer& access);
    void findConflicts(Attempt& attempt, const std::shared_ptr<Storage>& storage, const AccessPointer& access);
    /// For a command that changes these bytes of the host's memory in its turn.
    void stopHashing(Span host, CallSite site);
    void beginLaunch(const Request& request, const Kernel& kernel, Attempt& attempt);
    void beginTransfer(Transfer& transfer, const Request& request, Attempt& attempt);
    void checkAgainstMappings(const Request& request, const Touch& touch, const Access& access, Attempt& attempt);
    void rememberTouch(const Request& request, const Touch& touch, const Access& access);
    void rememberFirstPart(const Request& request, const Touch& touch, const Access& access);
    void judgeFirstParts(Storage& storage) const;
    void judgeConflicts();
    void judgeSource(const Transfer& transfer, CallSite site) const;

    HostBlocks blocks_;
    ObjectTable objects_;
    OutstandingTransfers transfers_;  ///< The latest few.
    Clock forgottenFills_;            ///< Commands that may change the host's memory, and are not in `transfers_`.
    std::vector<Conflicts> conflicts_;
    Timeline timeline_;
    Clock everything_;
    std::deque<std::shared_ptr<Launch>> unrecorded_;
    Clock forgottenLaunches_;  ///< Those that were dropped from `unrecorded_`.
    /// Released objects whose commands may still use the host's memory.
    std::vector<std::shared_ptr<Storage>> draining_;
    bool hasUnseenCommands_ = false;
    Report report_;
};

}  // namespace clcheck::host
