#include <dlfcn.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <iostream>

#include "rig.hpp"

namespace host {
namespace {

/// A correct launch, then as many faulty ones as the word says.
void overrun(const Words& words) {
    const Rig rig;
    rig.addOne(rig.filled(), rig.filled());
    for (int round = 0; round < std::stoi(words.at(0)); ++round) {
        rig.overrun();
    }
    rig.queue.finish();
}

void overrunAndEnd(const Words& words) {
    Rig().overrun();
    if (words.at(0) == "crash") {
        std::raise(SIGKILL);
    }
    if (words.at(0) == "interrupt") {
        std::signal(SIGINT, SIG_DFL);
        kill(getppid(), SIGINT);
        sleep(60);
    }
    std::exit(3);
}

/// One launch among many tiny ones overruns, and the program dies right after its wait.
void overrunInBatch(const Words& /*words*/) {
    const Rig rig;
    const cl::Buffer src = rig.filled();
    const cl::Buffer dst = rig.filled();
    for (int launch = 1; launch <= 200; ++launch) {
        launch == 150 ? rig.overrun() : void(rig.addOne(src, dst));
    }
    rig.queue.finish();
    std::raise(SIGKILL);
}

/// With "late", the kernel has had a clean launch before files stop growing.
void overrunWithoutFiles(const Words& words) {
    const Rig rig;
    if (words.at(0) == "late") {
        rig.addOne(rig.filled(), rig.filled()).wait();
    }
    const rlimit nothing{};
    setrlimit(RLIMIT_FSIZE, &nothing);
    rig.addOne(rig.filled(), part(rig.filled(counting(2 * elements)), 0, elements - 1)).wait();
}

void noLaunch(const Words& /*words*/) {
    const Rig rig;
}

void openLoader(const Words& /*words*/) {
    for (const char* name : {"libOpenCL.so", "libOpenCL.so.1"}) {
        const bool isLinkedOne = dlsym(dlopen(name, RTLD_NOW), "clFinish") == dlsym(RTLD_DEFAULT, "clFinish");
        std::cout << (isLinkedOne ? "same " : "other ");
    }
    Rig().overrun();
}

}  // namespace

Scenarios processScenarios() {
    return {{"overrun", overrun},
            {"overrun-and", overrunAndEnd},
            {"overrun-in-batch", overrunInBatch},
            {"overrun-without-files", overrunWithoutFiles},
            {"no-launch", noLaunch},
            {"dlopen", openLoader}};
}

}  // namespace host
