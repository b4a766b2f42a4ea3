#include "engine/examine/earlier_faults.hpp"

#include <algorithm>

namespace clcheck {

void EarlierFaults::addFeeders(Finding& finding, const RecordedLaunch& launch, std::size_t parameter,
                               std::size_t buffer) {
    const Parameter& own = launch.signature.parameters[parameter];
    const bool findsGap = finding.kind == Kind::Uninitialized && finding.object == own.name;
    const bool takesValues = std::ranges::count(finding.fedBy, own.location) != 0 && finding.object != own.name;
    for (const Fault& fault : byBuffer_[buffer]) {
        // A kernel that is repeated would tie all of its faults together.
        if (fault.kernel != launch.signature.name && (findsGap ? fault.losesStores : takesValues)) {
            finding.fedBy.push_back(fault.location);
        }
    }
}

void EarlierFaults::relate(const RecordedLaunch& launch, std::vector<Finding>& findings) {
    constexpr std::size_t mostPerBuffer = 8;
    for (std::size_t index = 0; index < launch.bindings.size(); ++index) {
        const auto* binding = std::get_if<BufferBinding>(&launch.bindings[index]);
        if (binding == nullptr) {
            continue;
        }
        const Parameter& parameter = launch.signature.parameters[index];
        std::vector<Fault>& faults = byBuffer_[binding->buffer];
        for (Finding& finding : findings) {
            addFeeders(finding, launch, index, binding->buffer);
            const bool missesElements =
                finding.object == parameter.name && (finding.kind == Kind::OutOfBounds || finding.kind == Kind::Race);
            const Fault fault{launch.signature.name, finding.location,
                              missesElements || finding.kind == Kind::LaunchShape};
            if (parameter.isWritten && (finding.severity == Severity::Error || fault.losesStores) &&
                faults.size() < mostPerBuffer && std::ranges::count(faults, fault) == 0) {
                faults.push_back(fault);
            }
        }
    }
}

}  // namespace clcheck
