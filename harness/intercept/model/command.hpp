#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "core/data/region.hpp"
#include "core/results/sentence.hpp"
#include "intercept/model/call_site.hpp"
#include "intercept/model/clock.hpp"

namespace clcheck::host {

/// Something that was enqueued, or a user event.
struct Command {
    std::string_view function;
    std::string kernel;  ///< Empty unless it is a launch.
    CallSite site;
    const void* queue = nullptr;
    bool hasEvent = false;
    Tick tick;
    Clock clock;  ///< Holds `tick` too.

    /// "clEnqueueReadBuffer", or "the launch of `blur`".
    [[nodiscard]] std::string name() const {
        return kernel.empty() ? std::string(function) : "the launch of `" + kernel + "`";
    }
};

using CommandPointer = std::shared_ptr<const Command>;

/// A command's reads, or its writes, in one memory object.
struct Access {
    enum class State {
        Awaited,   ///< The driver has yet to accept the command, or the kernel to tell what it touched.
        Exact,     ///< It touches each byte of `region`.
        Possible,  ///< It may touch any byte of `region`, and that is worth a warning.
        Unknown,   ///< It may touch none.
    };

    CommandPointer command;
    bool isWrite = false;
    Region region;  ///< Within the storage.
    State state = State::Awaited;
    std::string parameter;
    bool isHostSide = false;  ///< The object is the memory that a transfer takes for the host's.
    bool mayBeAtomic = false;
    bool isOnlyAtomic = false;
    bool missesConflicts = false;  ///< It may conflict with accesses that are not kept.
};

using AccessPointer = std::shared_ptr<Access>;

}  // namespace clcheck::host
