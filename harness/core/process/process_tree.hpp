#pragma once

#include <sys/types.h>

#include <chrono>
#include <set>
#include <vector>

namespace clcheck {

/// All processes that this one starts from now on, and theirs, even those that lose their parent or leave their
/// session. It needs no process group, so an interactive program keeps its terminal.
class ProcessTree {
public:
    ProcessTree();

    /// This one process does not count as a member, although those that it starts do.
    void spare(pid_t process) { spared_ = process; }

    [[nodiscard]] bool isEmpty() const { return members().empty(); }
    void send(int signal) const;
    /// Asks all to stop, and kills those that are left after `grace`. Their statuses are lost.
    void end(std::chrono::milliseconds grace) const;

private:
    /// Parents come before their children.
    [[nodiscard]] std::vector<pid_t> members() const;

    /// A shell leaves us such children, as the `tee` of `2> >(tee log)`.
    std::set<pid_t> strangers_;
    pid_t spared_ = 0;
};

}  // namespace clcheck
