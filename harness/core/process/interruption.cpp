#include "core/process/interruption.hpp"

#include <algorithm>
#include <array>
#include <csignal>

namespace clcheck {
namespace {

constexpr std::array stopSignals{SIGINT, SIGQUIT, SIGTERM, SIGHUP};

volatile std::sig_atomic_t notedSignal = 0;

}  // namespace

void deferInterruption() {
    struct sigaction action {};
    action.sa_handler = [](int signal) { notedSignal = signal; };
    action.sa_flags = SA_RESTART;
    for (const int signal : stopSignals) {
        struct sigaction before {};
        sigaction(signal, nullptr, &before);
        // Under nohup a hang-up must stay ignored.
        if (signal != SIGHUP || before.sa_handler != SIG_IGN) {
            sigaction(signal, &action, nullptr);
        }
    }
}

int interruption() {
    return notedSignal;
}

bool isAskedToStop() {
    sigset_t pending;
    sigpending(&pending);
    return notedSignal != 0 ||
           std::ranges::any_of(stopSignals, [&](int signal) { return sigismember(&pending, signal) == 1; });
}

}  // namespace clcheck
