#include "core/process/interruption.hpp"

#include <csignal>
#include <initializer_list>

namespace clcheck {
namespace {

volatile std::sig_atomic_t notedSignal = 0;

}  // namespace

void deferInterruption() {
    struct sigaction action {};
    action.sa_handler = [](int signal) { notedSignal = signal; };
    action.sa_flags = SA_RESTART;
    for (const int signal : {SIGINT, SIGQUIT, SIGTERM, SIGHUP}) {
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

}  // namespace clcheck
