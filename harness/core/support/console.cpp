#include "core/support/console.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdlib>

#include "core/support/write_signals.hpp"

namespace clcheck {
namespace {

std::atomic<int> outputFailure = 0;

}  // namespace

void printText(std::FILE* stream, std::string_view text) {
    const NoWriteSignals quiet;
    const bool isWritten = std::fwrite(text.data(), 1, text.size(), stream) == text.size() && std::fflush(stream) == 0;
    if (!isWritten && stream == stdout && errno != EPIPE) {
        outputFailure = errno;
    }
}

bool canRewriteLines() {
    const char* terminal = std::getenv("TERM");
    return isatty(STDERR_FILENO) != 0 && (terminal == nullptr || std::string_view(terminal) != "dumb");
}

int lostOutputReason() {
    return outputFailure;
}

void reserveStandardStreams() {
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        if (fcntl(stream, F_GETFD) < 0) {
            // It takes the lowest free number.
            open("/dev/null", O_RDWR | O_CLOEXEC);
        }
    }
}

}  // namespace clcheck
