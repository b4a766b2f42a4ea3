#pragma once

#include <sys/types.h>

#include <csignal>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace clcheck {

/// A process between this one and the program. If this one is killed, it kills the program with all that the program
/// has started, and removes the session's folder.
class ProgramKeeper {
public:
    explicit ProgramKeeper(std::filesystem::path folder) : folder_(std::move(folder)) {}
    /// Removes the folder, and leaves alone what still runs.
    ~ProgramKeeper();
    ProgramKeeper(const ProgramKeeper&) = delete;
    ProgramKeeper& operator=(const ProgramKeeper&) = delete;

    /// Starts the program with `programMask`. Of the `relayed` signals, which must be blocked and hold SIGCHLD, this
    /// process gets those that are sent to the program's parent, and a SIGCHLD when the program ends. Throws Error.
    void start(const std::vector<std::string>& command, const sigset_t& relayed, const sigset_t& programMask);

    [[nodiscard]] pid_t process() const { return process_; }
    /// As waitpid gives it, once. The keeper's own death counts as a SIGKILL of the program.
    std::optional<int> statusIfEnded();
    [[nodiscard]] bool hasDied() const { return hasDied_; }

private:
    std::filesystem::path folder_;
    pid_t process_ = -1;
    int channel_ = -1;
    bool hasDied_ = false;
};

}  // namespace clcheck
