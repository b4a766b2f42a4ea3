// Launches, whose accesses are known only when they have run.

#include <algorithm>
#include <bit>
#include <utility>

#include "host/checker.hpp"
#include "host/rules/access_rules.hpp"
#include "host/rules/history.hpp"

namespace clcheck::host {
namespace {

void learnAccess(Access& access, const LaunchArgument& argument, std::size_t index,
                 std::span<const Footprint> footprints) {
    std::vector<Span> spans;
    for (const Footprint& footprint : footprints) {
        if (footprint.argument == index && footprint.isWrite == access.isWrite) {
            std::ranges::copy(footprint.region.spans(), std::back_inserter(spans));
        }
    }
    access.state = spans.empty() ? Access::State::Unknown : Access::State::Exact;
    if (!spans.empty()) {
        std::ranges::sort(spans, {}, &Span::begin);
        access.region = {};
        for (const Span& span : spans) {
            access.region.append({argument.memory->span.begin + span.begin, argument.memory->span.begin + span.end});
        }
    }
}

}  // namespace

void Checker::beginLaunch(const Request& request, const Kernel& kernel, Attempt& attempt) {
    attempt.launch = std::make_shared<Launch>(
        Launch{.command = attempt.command, .workItems = request.workItems, .groupSize = request.groupSize});
    attempt.launch->arguments.reserve(kernel.arguments.size());
    for (const KernelArgument& set : kernel.arguments) {
        LaunchArgument& argument = attempt.launch->arguments.emplace_back(
            LaunchArgument{.bits = set.bits, .sized = set.sized, .noHandle = set.noHandle});
        const auto* memory = set.object ? std::get_if<Memory>(&set.object->details) : nullptr;
        if (memory == nullptr) {
            continue;
        }
        argument.memory = *memory;
        // Until its parameter is known to be read only, the launch may write it.
        argument.wasBlank =
            std::exchange(memory->storage->isBlank, false) && knowsOrder_ && !attempt.command->clock.isGated();
        argument.read = addAccess(attempt, *memory, false, Region(memory->span));
        argument.write = addAccess(attempt, *memory, true, Region(memory->span));
        for (const Mapping& mapping : blocks_.mappings()) {
            if (mapping.storage == memory->storage && mapping.region.hull().overlaps(memory->span) &&
                !attempt.command->clock.isGated() && !mapping.command->clock.isGated()) {
                argument.mappings.push_back(mapping);
            }
        }
    }
}

std::vector<std::size_t> Checker::planFootprints(const Launch& launch, const KernelSignature& kernel) {
    // A footprint is read back and scanned whole, so beyond this size launches are sampled. A loop's launches are
    // counted alike, and so are sampled together.
    constexpr std::size_t cheapBytes = 64 << 10;
    constexpr std::uint64_t firstLaunches = 8;
    std::vector<std::size_t> wanted;
    std::size_t bytes = 0;
    for (std::size_t index = 0; index < std::min(launch.arguments.size(), kernel.parameters.size()); ++index) {
        if (needsFootprints(launch, index, kernel.parameters[index])) {
            wanted.push_back(index);
            bytes += launch.arguments[index].memory->span.size();
        }
    }
    if (bytes > cheapBytes) {
        const std::uint64_t number = ++costlyLaunches_[{launch.command->site.placeholder, kernel.name}];
        wanted.resize(number <= firstLaunches || std::has_single_bit(number) ? wanted.size() : 0);
    }
    return wanted;
}

std::vector<Finding> Checker::endLaunch(const Launch& launch, const KernelSignature& kernel,
                                        std::span<const Footprint> footprints) {
    const bool isUnderstood = kernel.parameters.size() == launch.arguments.size();
    for (std::size_t index = 0; index < launch.arguments.size(); ++index) {
        const LaunchArgument& argument = launch.arguments[index];
        if (!argument.memory || argument.write->state != Access::State::Awaited) {
            continue;
        }
        Storage& storage = *argument.memory->storage;
        for (const AccessPointer& access : {argument.read, argument.write}) {
            learnAccess(*access, argument, index, footprints);
            access->parameter = isUnderstood ? kernel.parameters[index].name : "";
            storage.settle(access);
        }
        if (!isUnderstood) {
            continue;
        }
        if (argument.wasBlank && !kernel.parameters[index].isWritten) {
            report(blankImageRead(*launch.command, *argument.memory, kernel.parameters[index].name));
        }
        storage.elementBytes = kernel.parameters[index].type.size;
        const Region& written = argument.write->region;
        const bool isExact = argument.write->state == Access::State::Exact;
        if (isExact || (kernel.parameters[index].isWritten && !argument.hasFootprints)) {
            storage.remember({launch.command, isExact ? Change::Effect::Wrote : Change::Effect::MayHaveWritten,
                              written.hull(), written.byteCount(), launch.workItems});
        }
    }
    judgeRivals();
    std::vector<Finding> ofKernel;
    if (!isUnderstood) {
        return ofKernel;
    }
    for (const auto& findings : {checkMappedArguments(launch, kernel), checkAliasedImages(launch, kernel)}) {
        for (const Finding& finding : findings) {
            report(finding);
        }
    }
    for (const Footprint& footprint : footprints) {
        if (auto finding = checkAccessFlags(launch, kernel, footprint)) {
            ofKernel.push_back(std::move(*finding));
        }
    }
    return ofKernel;
}

}  // namespace clcheck::host
