#pragma once

#include <sys/types.h>

#include <chrono>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "core/process/shared_file.hpp"

namespace clcheck {

using Clock = std::chrono::steady_clock;

double secondsSince(Clock::time_point start);

enum class MessageType : char {
    Phase,    ///< What the worker does next.
    Result,   ///< What it has so far; a later one replaces it.
    Refusal,  ///< The message of the exception that ended it.
    Done,
    Child,  ///< The id of a process that does its work.
};

struct Message {
    MessageType type = MessageType::Done;
    std::string payload;
};

/// A worker's line to its parent.
class Channel {
public:
    explicit Channel(int descriptor) : descriptor_(descriptor) {}
    void send(MessageType type, std::string_view payload = {}) const;

private:
    int descriptor_;
};

/// Runs a function in a forked process with large stacks, captured output and a process group of its own.
/// A driver's threads do not survive a fork, and the locks that they hold do, so the parent may not have used OpenCL.
class Worker {
public:
    /// The last message is Done, or Refusal if `body` throws. There is neither when the process dies.
    explicit Worker(const std::function<void(const Channel&)>& body);
    ~Worker();
    Worker(const Worker&) = delete;
    Worker& operator=(const Worker&) = delete;

    /// For poll.
    [[nodiscard]] int descriptor() const { return pipe_; }
    /// The messages that have arrived, after waiting at most this long for one.
    std::vector<Message> receive(std::chrono::milliseconds patience = {});
    /// Whether no more messages can come.
    [[nodiscard]] bool isSilent() const { return isSilent_; }

    void pause() const;
    void resume() const;
    /// Kills the process if it still runs, and says in words how it ended.
    std::string stop();

    [[nodiscard]] std::string output() const { return output_.text(); }
    [[nodiscard]] std::string errors() const { return errors_.text(); }

    /// In a worker: forgets what it has printed so far.
    static void discardOutput();

private:
    SharedFile output_;
    SharedFile errors_;
    pid_t process_ = 0;
    int pipe_ = -1;
    int status_ = 0;
    bool isSilent_ = false;
    std::string received_;
};

}  // namespace clcheck
