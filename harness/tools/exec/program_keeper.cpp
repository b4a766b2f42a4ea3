#include "tools/exec/program_keeper.hpp"

#include <fmt/core.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <fstream>

#include "core/process/process_tree.hpp"
#include "core/support/error.hpp"

namespace clcheck {
namespace {

void sendNumber(int channel, int number) {
    send(channel, &number, sizeof number, MSG_NOSIGNAL);
}

/// Empty when the other side is gone.
std::optional<int> receiveNumber(int channel) {
    int number = 0;
    return TEMP_FAILURE_RETRY(recv(channel, &number, sizeof number, 0)) > 0 ? std::optional(number) : std::nullopt;
}

/// Returns the program's process, or the negated errno.
pid_t spawnProgram(std::vector<std::string> command, const sigset_t& signalMask) {
    std::vector<char*> arguments(command.size() + 1);
    std::ranges::transform(command, arguments.begin(), [](std::string& word) { return word.data(); });
    std::array<int, 2> ends{};
    // Not posix_spawn, which cannot tie the program's life to ours in case both processes of clcheck are killed.
    const pid_t program = socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) == 0 ? fork() : -1;
    if (program < 0) {
        return -errno;
    }
    if (program == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        sigprocmask(SIG_SETMASK, &signalMask, nullptr);
        execvp(arguments[0], arguments.data());
        sendNumber(ends[1], errno);
        _exit(1);
    }
    close(ends[1]);
    const auto failure = receiveNumber(ends[0]);
    close(ends[0]);
    return failure ? -*failure : program;
}

std::string whyNotStarted(const std::string& name, int failure) {
    const bool exists = access(name.c_str(), X_OK) == 0;
    if (exists && name.find('/') == std::string::npos) {
        return fmt::format("{}; for the one in this folder, write ./{}", std::strerror(failure), name);
    }
    std::string line;
    if (exists && failure == ENOENT && std::getline(std::ifstream(name), line) && line.starts_with("#!")) {
        return line.ends_with('\r') ? "its first line ends with a carriage return; save it with LF line ends"
                                    : "the interpreter that its first line names is missing: " + line.substr(2);
    }
    return std::strerror(failure);
}

/// Tells the owner of the program's end and of signals. Returns whether the owner has taken its leave, or is just gone.
bool serve(pid_t owner, int channel, pid_t program, const sigset_t& relayed) {
    const int signals = signalfd(-1, &relayed, SFD_NONBLOCK);
    std::array<pollfd, 2> sources{{{channel, POLLIN}, {signals, POLLIN}}};
    while (sources[0].revents == 0) {
        for (signalfd_siginfo info{}; read(signals, &info, sizeof info) > 0;) {
            if (info.ssi_signo != SIGCHLD && getppid() == owner) {
                kill(owner, static_cast<int>(info.ssi_signo));
            }
        }
        int status = 0;
        for (pid_t ended = 0; (ended = waitpid(-1, &status, WNOHANG)) > 0;) {
            if (ended == program) {
                sendNumber(channel, status);
                kill(owner, SIGCHLD);
            }
        }
        poll(sources.data(), sources.size(), -1);
    }
    return receiveNumber(channel).has_value();
}

}  // namespace

ProgramKeeper::~ProgramKeeper() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
    if (process_ > 0) {
        sendNumber(channel_, 0);
        close(channel_);
        waitpid(process_, nullptr, 0);
    }
}

void ProgramKeeper::start(const std::vector<std::string>& command, const sigset_t& relayed,
                          const sigset_t& programMask) {
    const pid_t owner = getpid();
    std::array<int, 2> ends{};
    process_ = socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) == 0 ? fork() : -1;
    if (process_ == 0) {
        close(ends[0]);
        // What kills clcheck by its name or by its process group must not reach the keeper. The program stays in that
        // group, and so keeps the terminal.
        prctl(PR_SET_NAME, "exec-keeper");
        const ProcessTree tree;
        const pid_t program = spawnProgram(command, programMask);
        setsid();
        sendNumber(ends[1], program);
        if (!serve(owner, ends[1], program, relayed)) {
            tree.end(std::chrono::milliseconds(0));
            std::error_code ignored;
            std::filesystem::remove_all(folder_, ignored);
        }
        _exit(0);
    }
    int failure = errno;
    if (process_ > 0) {
        close(ends[1]);
        channel_ = ends[0];
        failure = -std::min(receiveNumber(channel_).value_or(0), 0);
    }
    if (failure != 0) {
        throw Error(fmt::format("cannot start {}: {}", command.front(), whyNotStarted(command.front(), failure)));
    }
}

std::optional<int> ProgramKeeper::statusIfEnded() {
    pollfd news{channel_, POLLIN};
    if (poll(&news, 1, 0) <= 0) {
        return std::nullopt;
    }
    const auto status = receiveNumber(channel_);
    hasDied_ = !status;
    return status.value_or(W_EXITCODE(0, SIGKILL));
}

}  // namespace clcheck
