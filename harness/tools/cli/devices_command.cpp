#include "tools/cli/devices_command.hpp"

#include <fmt/core.h>

#include "core/support/console.hpp"
#include "core/support/text.hpp"
#include "driver/devices/device_list.hpp"
#include "driver/devices/driver_failures.hpp"

namespace clcheck {
namespace {

std::string_view yesOrNo(bool answer) {
    return answer ? "yes" : "no";
}

}  // namespace

int devicesCommand(Command& command) {
    command.footer("Give an index, or part of a name, to --device.");
    command.parse();
    const auto devices = listDevices();
    const std::size_t standard = selectDevices(devices, "").front().index;
    for (const auto& device : devices) {
        printTo(stdout, "{}: {} ({}{})\n", device.index, device.name, device.type,
                device.index == standard ? ", default" : "");
        printTo(stdout, "   {}, driver {}, {}\n", device.platform, device.driverVersion, device.languageVersion);
        printTo(stdout, "   {} MiB global, {} KiB local, groups of up to {}; double: {}, half: {}, images: {}\n",
                grouped(device.globalMemory >> 20), grouped(device.localMemory >> 10), grouped(device.largestGroup),
                yesOrNo(device.hasDouble), yesOrNo(device.hasHalf), yesOrNo(device.hasImages));
    }
    if (const std::string failures = describeDriverFailures(); !failures.empty()) {
        printTo(stdout, "{}\n", failures);
    }
    return exitPassed;
}

}  // namespace clcheck
