#include "tools/run/job.hpp"

#include <fmt/core.h>

#include "core/process/worker.hpp"
#include "core/protocol/encoding.hpp"
#include "core/support/error.hpp"
#include "driver/devices/device_list.hpp"
#include "driver/devices/drivers.hpp"

namespace clcheck {

std::vector<DeviceChoice> chooseDevices(const std::string& selector) {
    Worker worker([&](const Channel& channel) {
        for (const auto& device : selectDevices(listDevices(), selector)) {
            channel.send(MessageType::Result, encode(DeviceChoice{device.index, device.name,
                                                                  driverName(device.platform, device.driverVersion)}));
        }
    });
    std::vector<DeviceChoice> devices;
    while (!worker.isSilent()) {
        for (const auto& [type, payload] : worker.receive(std::chrono::seconds(1))) {
            if (type == MessageType::Done) {
                return devices;
            }
            if (type == MessageType::Refusal) {
                throw Error(payload);
            }
            devices.push_back(decode<DeviceChoice>(payload));
        }
    }
    throw Error(fmt::format("an OpenCL driver crashed while listing its devices ({})", worker.stop()));
}

RunResult blankResult(const Job& job, const RunSettings& settings) {
    const Variant& variant = job.variant;
    RunResult result;
    result.caseName = variant.caseName;
    result.variant = variant.name;
    result.device = job.device.name;
    result.driver = job.device.driver;
    result.caseKeys = variant.keys;
    result.title = variant.title;
    result.caseFile = variant.caseFile;
    result.expectations = variant.expectations;
    result.allowed = variant.allowed;
    result.checks = settings.checks;
    result.sourceDirectory = variant.directory;
    result.reproduce = job.reproduce;
    result.inputs = fmt::format("seed {}", variant.seed);
    for (const auto& param : variant.params) {
        result.inputs += fmt::format(", {} = {}", param.name, param.value);
    }
    return result;
}

}  // namespace clcheck
