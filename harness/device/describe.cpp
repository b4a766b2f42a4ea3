#include "device/describe.hpp"

#include "device/device_traits.hpp"
#include "device/instrumenter.hpp"

namespace clcheck {
namespace {

ProgramDescription describeFor(const ProgramSource& source, DeviceTraits traits) {
    InstrumentResponse response = askInstrumenter({.source = source, .device = std::move(traits)});
    if (!response.checked.failure.empty()) {
        response.description.buildErrors.push_back(findingOf(Rule::BuildError, {}, response.checked.failure));
    }
    return std::move(response.description);
}

}  // namespace

ProgramDescription describeProgram(const ProgramSource& source, const cl::Device& device) {
    return describeFor(source, traitsOf(device, source.at(0).options));
}

ProgramDescription describeProgram(const ProgramSource& source) {
    return describeFor(source, typicalTraits(source.at(0).options));
}

}  // namespace clcheck
