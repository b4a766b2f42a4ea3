#pragma once

#include <deque>
#include <optional>
#include <string>

#include "intercept/model/command.hpp"

namespace clcheck::host {

/// The program's latest commands and waits, from which a finding about order gets its timeline.
class Timeline {
public:
    void addCommand(CommandPointer command);
    /// For one that the driver has refused.
    void removeCommand(const CommandPointer& command);
    void addWait(const Clock& awaited, CallSite site);

    /// The finding with the surroundings of two commands that nothing orders.
    [[nodiscard]] std::optional<Finding> between(std::optional<Finding> finding, const CommandPointer& first,
                                                 const CommandPointer& second) const;
    /// The same for what the host is doing now, which should have waited for the command.
    [[nodiscard]] std::optional<Finding> untilNow(std::optional<Finding> finding, const CommandPointer& command,
                                                  std::string_view deed, CallSite site) const;

    struct Moment {
        CommandPointer command;  ///< Null for the host's own.
        std::string_view deed;   ///< What the host does.
        CallSite site;
        Clock awaited;
        bool isUnordered = false;
    };

private:
    void add(Moment moment);

    std::deque<Moment> moments_;
};

}  // namespace clcheck::host
