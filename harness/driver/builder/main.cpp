// clcheck-build OWNER DRIVER OPTIONS GROUP: builds the source on standard input, and puts its binary into the cache.
// See startBackgroundBuild. Whatever goes wrong, the owner only stays with the form that it has.
// Without GROUP it stays in the foreground, and prints the log if the build fails; see logOfFailingBuild.

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstdlib>
#include <iostream>
#include <thread>

#include "core/support/files.hpp"
#include "driver/builds/driver_build.hpp"
#include "driver/devices/device_list.hpp"

namespace clcheck {
namespace {

constexpr std::chrono::minutes longestBuild(10);

void endWith(pid_t owner) {
    const auto deadline = std::chrono::steady_clock::now() + longestBuild;
    while (kill(owner, 0) == 0 && std::chrono::steady_clock::now() < deadline) {
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
    std::_Exit(1);
}

void buildForCache(const std::string& driver, const std::string& options, const std::string& text) {
    for (const DeviceInfo& info : listDevices()) {
        const DriverBuild build{openDevice(info), text, options};
        if (driverIdentity(build.device) == driver && !build.hasBinary()) {
            build.saveBinary(build.load(cl::Context(build.device)));
        }
    }
}

void printLogIfRefused(const std::string& driver, const std::string& options, const std::string& text) try {
    for (const DeviceInfo& info : listDevices()) {
        if (const DriverBuild build{openDevice(info), text, options}; driverIdentity(build.device) == driver) {
            static_cast<void>(build.load(cl::Context(build.device)));
            return;
        }
    }
} catch (const cl::BuildError& failure) {
    for (const auto& [device, log] : failure.getBuildLog()) {
        std::cout << log << std::endl;
    }
}

}  // namespace
}  // namespace clcheck

int main(int count, char** arguments) try {
    if (count != 4 && count != 5) {
        return 2;
    }
    // Without a parent it is not among the children that the owner's program waits for, and keeps none of its pipes.
    const bool isInBackground = count == 5;
    if (isInBackground && fork() != 0) {
        return 0;
    }
    closefrom(STDERR_FILENO + 1);
    std::thread(clcheck::endWith, std::stoi(arguments[1])).detach();
    unsetenv("OPENCL_LAYERS");
    if (!isInBackground) {
        clcheck::printLogIfRefused(arguments[2], arguments[3], clcheck::readFile("/dev/stdin"));
        std::_Exit(0);
    }
    setenv("POCL_BINARY_SPECIALIZE_WG", arguments[4], 1);
    // One build at a time leaves the other cores to the program.
    flock(open("/proc/self/exe", O_RDONLY | O_CLOEXEC), LOCK_EX);
    clcheck::buildForCache(arguments[2], arguments[3], clcheck::readFile("/dev/stdin"));
    std::_Exit(0);
} catch (const std::exception&) {
    return 1;
}
