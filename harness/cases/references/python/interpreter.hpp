#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clcheck {

/// $CLCHECK_PYTHON, or else each `python3` on the PATH, in its order.
std::vector<std::string> pythonInterpreters();

/// A process that runs run_reference.py. It prints where this one does, and dies with the thread that starts it.
class PythonProcess {
public:
    /// The exit status when the interpreter is missing, as in a shell.
    static constexpr int cannotStart = 127;

    /// Throws Error.
    PythonProcess(const std::string& interpreter, const std::string& reference);
    ~PythonProcess();
    PythonProcess(const PythonProcess&) = delete;
    PythonProcess& operator=(const PythonProcess&) = delete;

    [[nodiscard]] pid_t id() const { return process_; }

    /// Empty once the process has ended.
    [[nodiscard]] std::optional<std::vector<std::string>> receive() const;
    void send(const std::vector<std::string_view>& fields) const;
    /// The status as waitpid gives it.
    int wait();

private:
    pid_t process_ = 0;
    int socket_ = -1;
};

}  // namespace clcheck
