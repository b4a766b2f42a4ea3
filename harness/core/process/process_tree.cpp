#include "core/process/process_tree.hpp"

#include <sys/prctl.h>
#include <unistd.h>

#include <sys/wait.h>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>
#include <thread>

namespace clcheck {

ProcessTree::ProcessTree() {
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    for (const pid_t member : members()) {
        strangers_.insert(member);
    }
}

std::vector<pid_t> ProcessTree::members() const {
    std::multimap<pid_t, pid_t> byParent;
    std::error_code unreadable;
    for (const auto& entry : std::filesystem::directory_iterator("/proc", unreadable)) {
        const auto member = static_cast<pid_t>(std::strtol(entry.path().filename().c_str(), nullptr, 10));
        std::string line;
        if (member == 0 || !std::getline(std::ifstream(entry.path() / "stat"), line, '\0')) {
            continue;
        }
        // The command's name, in parentheses, may hold anything.
        std::istringstream fields(line.substr(line.rfind(')') + 1));
        char state = 0;
        pid_t parent = 0;
        fields >> state >> parent;
        // A process whose first thread has ended shows as a zombie while its others run on.
        const auto hasThreads = [&] {
            return std::distance(std::filesystem::directory_iterator(entry.path() / "task", unreadable), {}) > 1;
        };
        if (!strangers_.contains(member) && (state != 'Z' || hasThreads())) {
            byParent.emplace(parent, member);
        }
    }
    std::vector<pid_t> found{getpid()};
    for (std::size_t index = 0; index < found.size(); ++index) {
        while (const auto child = byParent.extract(found[index])) {
            found.push_back(child.mapped());
        }
    }
    found.erase(found.begin());
    std::erase(found, spared_);
    return found;
}

void ProcessTree::send(int signal) const {
    for (const pid_t member : members()) {
        kill(member, signal);
    }
}

void ProcessTree::end(std::chrono::milliseconds grace) const {
    const auto killFrom = std::chrono::steady_clock::now() + grace;
    // Another user's process, or one that is stuck in a driver, cannot be killed.
    const auto giveUpAt = killFrom + std::chrono::seconds(5);
    send(SIGTERM);
    send(SIGCONT);
    while (!isEmpty() && std::chrono::steady_clock::now() < giveUpAt) {
        if (std::chrono::steady_clock::now() >= killFrom) {
            send(SIGKILL);
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    while (waitpid(-1, nullptr, WNOHANG) > 0) {
    }
}

}  // namespace clcheck
