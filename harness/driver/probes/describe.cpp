#include "driver/probes/describe.hpp"

#include "driver/probes/device_traits.hpp"
#include "driver/probes/instrumenter.hpp"
#include "driver/probes/typical_traits.hpp"

namespace clcheck {
namespace {

ProgramDescription descriptionIn(InstrumentResponse response) {
    if (!response.checked.failure.empty()) {
        response.description.buildErrors.push_back(findingOf(Rule::BuildError, {}, response.checked.failure));
    }
    return std::move(response.description);
}

}  // namespace

ProgramDescription describeProgram(const ProgramSource& source, const cl::Device& device) {
    return descriptionIn(settleMacros(device, source).description);
}

ProgramDescription describeProgram(const ProgramSource& source) {
    return descriptionIn(askInstrumenter({.source = source, .device = typicalTraits(source)}));
}

KernelOutline outlineKernel(const ProgramSource& source, const KernelSignature& kernel) {
    InstrumentRequest request{
        .source = source, .device = typicalTraits(source), .kernel = kernel.name, .wantsOutline = true};
    for (unsigned index = 0; index < kernel.parameters.size(); ++index) {
        request.specialization.arguments.push_back({.storage = index});
    }
    return askInstrumenter(request).outline.value_or(KernelOutline{});
}

}  // namespace clcheck
