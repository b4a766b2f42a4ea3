#include <dlfcn.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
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
void overrunAmongMany(const Words& /*words*/) {
    const Rig rig;
    const cl::Buffer src = rig.filled();
    const cl::Buffer dst = rig.filled();
    for (int launch = 1; launch <= 200; ++launch) {
        launch == 150 ? rig.overrun() : void(rig.addOne(src, dst));
    }
    rig.queue.finish();
    std::raise(SIGKILL);
}

/// Its only wait is a blocking copy of shared memory, and it ends without its exit handlers.
void overrunThenSharedCopy(const Words& /*words*/) {
    const Rig rig;
    const cl::Buffer src = rig.filled();
    const cl::Buffer pool = rig.filled(counting(2 * elements));
    const cl::Buffer dst = part(pool, 0, elements - 1);
    void* block = clSVMAlloc(rig.context(), CL_MEM_READ_WRITE, bytes, 0);
    rig.addOne(src, dst);
    clEnqueueSVMMemcpy(rig.queue(), CL_TRUE, block, counting().data(), bytes, 0, nullptr, nullptr);
    std::_Exit(0);
}

/// Keeps its binary in the folder that the word names, under the driver's version.
void cacheByDriver(const Words& words) {
    Rig rig;
    const std::string file =
        words.at(0) + std::to_string(std::hash<std::string>()(rig.device.getInfo<CL_DRIVER_VERSION>()));
    const std::string cached = contentsOf(file);
    std::cout << (cached.empty() ? "built\n" : "cached\n");
    if (cached.empty()) {
        // No other test may have shown this binary to clcheck.
        const cl::Program program(rig.context,
                                  contentsOf(HOST_KERNELS) + "kernel void only_" + std::to_string(getpid()) + "() {}");
        program.build();
        const auto binary = program.getInfo<CL_PROGRAM_BINARIES>().at(0);
        std::ofstream(file, std::ios::binary) << std::string(binary.begin(), binary.end());
    } else {
        rig.program = cl::Program(rig.context, {rig.device}, {{cached.begin(), cached.end()}});
        rig.program.build();
    }
    rig.overrun();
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
            {"overrun-among-many", overrunAmongMany},
            {"overrun-then-shared-copy", overrunThenSharedCopy},
            {"cache-by-driver", cacheByDriver},
            {"overrun-without-files", overrunWithoutFiles},
            {"no-launch", noLaunch},
            {"dlopen", openLoader}};
}

}  // namespace host
