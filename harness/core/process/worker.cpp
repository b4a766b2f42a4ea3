#include "core/process/worker.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <pthread.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <thread>

#include <utility>
#include "core/support/error.hpp"

namespace clcheck {
namespace {

constexpr std::size_t capturedBytes = std::size_t{64} << 10;
// See Quirk::LargeStacks.
constexpr std::size_t stackBytes = std::size_t{256} << 20;
constexpr std::size_t messageHeaderSize = 1 + sizeof(std::size_t);

/// A worker's own workers stay in its process group, so that ending it ends all that they have started.
bool isInWorker = false;

void enlargeStacks() {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stackBytes);
    pthread_setattr_default_np(&attributes);
    pthread_attr_destroy(&attributes);
}

void isolateFromParent(pid_t parent) {
    if (!std::exchange(isInWorker, true)) {
        setpgid(0, 0);
    }
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent) {
        _exit(1);
    }
    // A driver's handler of SIGFPE, for one, would hide a reference's division by zero.
    for (int signal = 1; signal < NSIG; ++signal) {
        std::signal(signal, SIG_DFL);
    }
    // Faulty kernels crash by design, and a core with such stacks takes long to write.
    const rlimit noCore{};
    setrlimit(RLIMIT_CORE, &noCore);
}

[[noreturn]] void runWorkerBody(const std::function<void(const Channel&)>& body, const Channel& channel) noexcept {
    const auto guarded = [&](const std::function<void()>& action) {
        try {
            action();
        } catch (const std::bad_alloc&) {
            channel.send(MessageType::Refusal, "there is not enough memory");
        } catch (const std::exception& error) {
            channel.send(MessageType::Refusal, error.what());
        }
        _exit(0);
    };
    enlargeStacks();
    // The main thread's stack was sized when the program started.
    guarded([&] {
        std::thread(guarded, [&] {
            body(channel);
            std::fflush(stdout);
            channel.send(MessageType::Done);
        }).join();
    });
    _exit(1);
}

}  // namespace

double secondsSince(Clock::time_point start) {
    return std::chrono::duration<double>(Clock::now() - start).count();
}

void Channel::send(MessageType type, std::string_view payload) const {
    std::array<char, messageHeaderSize> header{static_cast<char>(type)};
    const std::size_t size = payload.size();
    std::memcpy(&header[1], &size, sizeof size);
    writeAll(descriptor_, std::as_bytes(std::span(header)));
    writeAll(descriptor_, std::as_bytes(std::span(payload)));
}

Worker::Worker(const std::function<void(const Channel&)>& body) : output_(capturedBytes), errors_(capturedBytes) {
    std::array<int, 2> ends{};
    std::fflush(nullptr);
    const pid_t parent = getpid();
    process_ = pipe2(ends.data(), O_CLOEXEC) == 0 ? fork() : -1;
    if (process_ < 0) {
        throw Error(fmt::format("cannot start a worker process: {}", std::strerror(errno)));
    }
    if (process_ == 0) {
        isolateFromParent(parent);
        dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
        dup2(output_.descriptor(), STDOUT_FILENO);
        dup2(errors_.descriptor(), STDERR_FILENO);
        std::setvbuf(stdout, nullptr, _IONBF, 0);
        runWorkerBody(body, Channel(ends[1]));
    }
    if (!isInWorker) {
        setpgid(process_, process_);
    }
    close(ends[1]);
    pipe_ = ends[0];
}

Worker::~Worker() {
    stop();
    close(pipe_);
}

std::vector<Message> Worker::receive(std::chrono::milliseconds patience) {
    std::array<char, 1 << 16> block{};
    pollfd request{pipe_, POLLIN};
    for (auto wait = patience; !isSilent_ && poll(&request, 1, static_cast<int>(wait.count())) > 0; wait = {}) {
        const ssize_t count = TEMP_FAILURE_RETRY(read(pipe_, block.data(), block.size()));
        isSilent_ = count <= 0;
        received_.append(block.data(), isSilent_ ? 0 : count);
    }
    std::vector<Message> messages;
    while (received_.size() >= messageHeaderSize) {
        std::size_t size = 0;
        std::memcpy(&size, &received_[1], sizeof size);
        if (received_.size() - messageHeaderSize < size) {
            break;
        }
        const auto type = static_cast<MessageType>(received_[0]);
        messages.push_back({type, received_.substr(messageHeaderSize, size)});
        received_.erase(0, messageHeaderSize + size);
        isSilent_ = isSilent_ || type == MessageType::Done || type == MessageType::Refusal;
    }
    return messages;
}

void Worker::pause() const {
    if (process_ != 0) {
        kill(process_, SIGSTOP);
    }
}

void Worker::resume() const {
    if (process_ != 0) {
        kill(process_, SIGCONT);
    }
}

std::string Worker::stop() {
    if (process_ != 0) {
        kill(isInWorker ? process_ : -process_, SIGKILL);
        TEMP_FAILURE_RETRY(waitpid(process_, &status_, 0));
        process_ = 0;
    }
    if (!WIFSIGNALED(status_)) {
        return fmt::format("exit status {}", WEXITSTATUS(status_));
    }
    const int signal = WTERMSIG(status_);
    const char* name = sigabbrev_np(signal);
    return fmt::format("SIG{}, {}", name == nullptr ? "RT" : name,
                       signal == SIGKILL ? "perhaps for lack of memory" : strsignal(signal));
}

void Worker::discardOutput() {
    std::fflush(stdout);
    lseek(STDOUT_FILENO, 0, SEEK_SET);
}

}  // namespace clcheck
