#include "exec/child_process.hpp"

#include <fmt/core.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <cstring>

#include "support/error.hpp"

namespace clcheck {
namespace {

using ChildClock = std::chrono::steady_clock;

/// PoCL keeps the private memory of a whole group on a thread's stack, whose size follows this limit.
void raiseStackLimit() {
    rlimit limit{};
    getrlimit(RLIMIT_STACK, &limit);
    limit.rlim_cur = std::clamp<rlim_t>(kernelStackBytes, limit.rlim_cur, limit.rlim_max);
    setrlimit(RLIMIT_STACK, &limit);
}

pid_t spawnChild(std::vector<std::string> command, const sigset_t& signalMask) {
    std::vector<char*> arguments(command.size() + 1);
    std::ranges::transform(command, arguments.begin(), [](std::string& word) { return word.data(); });
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &signalMask);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    pid_t child = 0;
    const int failure = posix_spawnp(&child, arguments[0], nullptr, &attributes, arguments.data(), environ);
    posix_spawnattr_destroy(&attributes);
    if (failure != 0) {
        const bool isHere = command[0].find('/') == std::string::npos && access(arguments[0], X_OK) == 0;
        throw Error(fmt::format("cannot start {}: {}{}", command[0], std::strerror(failure),
                                isHere ? fmt::format("; for the one in this folder, write ./{}", command[0]) : ""));
    }
    return child;
}

/// Returns when one of the signals comes, or at the deadline.
void relaySignal(const sigset_t& signals, pid_t child, ChildClock::time_point deadline) {
    const auto left = std::max(deadline - ChildClock::now(), ChildClock::duration::zero());
    const auto seconds = std::chrono::floor<std::chrono::seconds>(left);
    const timespec limit{seconds.count(), std::chrono::nanoseconds(left - seconds).count()};
    siginfo_t info{};
    const int signal = sigtimedwait(&signals, &info, &limit);
    const bool terminalSentItToBoth = info.si_code == SI_KERNEL && signal != SIGHUP;
    if (signal > 0 && signal != SIGCHLD && !terminalSentItToBoth) {
        kill(child, signal);
    }
}

}  // namespace

bool Ending::crashed() const {
    return signal == SIGSEGV || signal == SIGBUS || signal == SIGILL || signal == SIGFPE || signal == SIGABRT ||
           signal == SIGTRAP;
}

std::string Ending::inWords() const {
    if (timedOut) {
        return "was stopped at the time limit";
    }
    if (signal != 0) {
        return fmt::format("was ended by signal {} ({})", signal, strsignal(signal));
    }
    return fmt::format("exited with status {}", status);
}

Ending runChild(const std::vector<std::string>& command, const Environment& variables, std::optional<double> timeout) {
    for (const auto& [name, value] : variables) {
        setenv(name.c_str(), value.c_str(), 1);
    }
    raiseStackLimit();
    // They stay blocked afterwards, so that a second Ctrl-C does not cost the reports.
    sigset_t signals;
    sigemptyset(&signals);
    for (const int signal : {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM}) {
        sigaddset(&signals, signal);
    }
    sigset_t inheritedMask;
    sigprocmask(SIG_BLOCK, &signals, &inheritedMask);
    std::signal(SIGCHLD, SIG_DFL);
    const pid_t child = spawnChild(command, inheritedMask);

    auto deadline = ChildClock::time_point::max();
    if (timeout) {
        deadline =
            ChildClock::now() + std::chrono::round<ChildClock::duration>(std::chrono::duration<double>(*timeout));
    }
    Ending ending;
    int status = 0;
    while (waitpid(child, &status, WNOHANG) == 0) {
        if (ChildClock::now() >= deadline) {
            kill(child, ending.timedOut ? SIGKILL : SIGTERM);
            ending.timedOut = true;
            deadline = ChildClock::now() + std::chrono::seconds(2);
        }
        relaySignal(signals, child, deadline);
    }
    ending.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    ending.status = WIFSIGNALED(status) ? 128 + ending.signal : WEXITSTATUS(status);
    return ending;
}

}  // namespace clcheck
