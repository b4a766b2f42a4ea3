#include "intercept/callbacks/thread_activity.hpp"

#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <ctime>
#include <fstream>
#include <string>

#include "intercept/hooks/intercept.hpp"

namespace clcheck::layer {

ThreadActivity::ThreadActivity() : id_(gettid()) {
    pthread_getcpuclockid(pthread_self(), &clock_);
}

const std::shared_ptr<ThreadActivity>& ThreadActivity::ofThisThread() {
    struct Own {
        std::shared_ptr<ThreadActivity> activity = std::make_shared<ThreadActivity>();
    };
    return perThread<Own>().activity;
}

std::optional<std::chrono::nanoseconds> ThreadActivity::processorTimeIfRunning() const {
    std::string facts;
    std::getline(std::ifstream("/proc/self/task/" + std::to_string(id_) + "/stat"), facts);
    // The state follows the thread's name, which stands in parentheses. 'D' is a wait for the disk, as in a page fault.
    const std::size_t state = facts.rfind(')') + 2;
    timespec used{};
    if (state >= facts.size() || (facts[state] != 'R' && facts[state] != 'D') || clock_gettime(clock_, &used) != 0) {
        return std::nullopt;
    }
    return std::chrono::seconds(used.tv_sec) + std::chrono::nanoseconds(used.tv_nsec);
}

std::optional<std::uint64_t> ThreadActivity::numberOfPause() const {
    const std::string task = "/proc/self/task/" + std::to_string(id_);
    long call = -1;
    std::ifstream(task + "/syscall") >> call;
    if (call != SYS_clock_nanosleep && call != SYS_nanosleep) {
        return std::nullopt;
    }
    std::ifstream status(task + "/status");
    for (std::string word; status >> word;) {
        if (std::uint64_t switches = 0; word == "voluntary_ctxt_switches:" && status >> switches) {
            return switches;
        }
    }
    return std::nullopt;
}

}  // namespace clcheck::layer
