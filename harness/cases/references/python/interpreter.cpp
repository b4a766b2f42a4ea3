#include "cases/references/python/interpreter.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <sstream>
#include <utility>

#include "core/support/error.hpp"

namespace clcheck {
namespace embedded {
extern const std::string_view pythonReferenceScript;
}

namespace {

bool receiveAll(int socket, void* destination, std::size_t size) {
    for (auto* at = static_cast<char*>(destination); size > 0;) {
        const ssize_t count = TEMP_FAILURE_RETRY(recv(socket, at, size, 0));
        if (count <= 0) {
            return false;
        }
        at += count;
        size -= count;
    }
    return true;
}

/// If the process has ended, the next `receive` tells.
void sendAll(int socket, const void* source, std::size_t size) {
    for (const auto* at = static_cast<const char*>(source); size > 0;) {
        const ssize_t count = TEMP_FAILURE_RETRY(send(socket, at, size, MSG_NOSIGNAL));
        if (count <= 0) {
            return;
        }
        at += count;
        size -= count;
    }
}

}  // namespace

std::vector<std::string> pythonInterpreters() {
    if (const char* chosen = std::getenv("CLCHECK_PYTHON"); chosen != nullptr && *chosen != '\0') {
        return {chosen};
    }
    const char* path = std::getenv("PATH");
    std::istringstream folders(path == nullptr ? "/usr/bin" : path);
    std::vector<std::string> found;
    for (std::string folder; std::getline(folders, folder, ':');) {
        // Links to one program differ in the packages that they see, unless they lie in the same folder.
        std::error_code failure;
        const std::string program = std::filesystem::canonical(folder, failure) / "python3";
        if (!failure && access(program.c_str(), X_OK) == 0 && std::ranges::count(found, program) == 0) {
            found.push_back(program);
        }
    }
    return found;
}

PythonProcess::PythonProcess(const std::string& interpreter, const std::string& reference) {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
        throw Error(fmt::format("cannot start {}: {}", interpreter, std::strerror(errno)));
    }
    const std::string script(embedded::pythonReferenceScript);
    const std::string descriptor = std::to_string(ends[1]);
    // Not posix_spawn, which cannot tie the child's life to ours.
    process_ = fork();
    if (process_ == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        fcntl(ends[1], F_SETFD, 0);
        execlp(interpreter.c_str(), interpreter.c_str(), "-B", "-u", "-c", script.c_str(), descriptor.c_str(),
               reference.c_str(), nullptr);
        _exit(cannotStart);
    }
    const int failure = errno;
    close(ends[1]);
    socket_ = ends[0];
    if (process_ < 0) {
        close(socket_);
        throw Error(fmt::format("cannot start {}: {}", interpreter, std::strerror(failure)));
    }
}

PythonProcess::~PythonProcess() {
    if (process_ != 0) {
        kill(process_, SIGKILL);
        wait();
    }
    close(socket_);
}

std::optional<std::vector<std::string>> PythonProcess::receive() const {
    std::uint64_t count = 0;
    if (!receiveAll(socket_, &count, sizeof count)) {
        return std::nullopt;
    }
    std::vector<std::string> fields(count);
    for (std::string& field : fields) {
        std::uint64_t size = 0;
        if (!receiveAll(socket_, &size, sizeof size)) {
            return std::nullopt;
        }
        field.resize(size);
        if (!receiveAll(socket_, field.data(), size)) {
            return std::nullopt;
        }
    }
    return fields;
}

void PythonProcess::send(const std::vector<std::string_view>& fields) const {
    const std::uint64_t count = fields.size();
    sendAll(socket_, &count, sizeof count);
    for (const std::string_view field : fields) {
        const std::uint64_t size = field.size();
        sendAll(socket_, &size, sizeof size);
        sendAll(socket_, field.data(), size);
    }
}

int PythonProcess::wait() {
    int status = 0;
    const pid_t process = std::exchange(process_, 0);
    TEMP_FAILURE_RETRY(waitpid(process, &status, 0));
    return status;
}

}  // namespace clcheck
