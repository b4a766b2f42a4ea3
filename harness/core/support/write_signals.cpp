#include "core/support/write_signals.hpp"

#include <array>
#include <cerrno>

namespace clcheck {
namespace {

constexpr std::array writeSignals{SIGPIPE, SIGXFSZ};

sigset_t setOf(int signal) {
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, signal);
    return set;
}

}  // namespace

NoWriteSignals::NoWriteSignals() {
    sigset_t both = setOf(writeSignals[0]);
    sigaddset(&both, writeSignals[1]);
    pthread_sigmask(SIG_BLOCK, &both, &before_);
}

NoWriteSignals::~NoWriteSignals() {
    const int reason = errno;
    for (const int signal : writeSignals) {
        // One that was blocked already may be pending for the program.
        if (sigismember(&before_, signal) == 0) {
            const sigset_t set = setOf(signal);
            const timespec atOnce{};
            sigtimedwait(&set, nullptr, &atOnce);
        }
    }
    pthread_sigmask(SIG_SETMASK, &before_, nullptr);
    errno = reason;
}

}  // namespace clcheck
