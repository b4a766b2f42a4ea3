#include "host/rules/access_rules.hpp"

#include <fmt/core.h>

#include "host/rules/wording.hpp"

namespace clcheck::host {
namespace {

bool forbids(const Memory& memory, bool isWrite) {
    return (memory.flags & (isWrite ? CL_MEM_READ_ONLY : CL_MEM_WRITE_ONLY)) != 0;
}

}  // namespace

bool needsFootprints(const Launch& launch, std::size_t argument, const Parameter& parameter) {
    const LaunchArgument& bound = launch.arguments[argument];
    if (!bound.memory) {
        return false;
    }
    return launch.mayBeUnordered || !bound.mappings.empty() || (parameter.isWritten && forbids(*bound.memory, true)) ||
           (parameter.isRead && forbids(*bound.memory, false));
}

std::optional<Finding> checkAccessFlags(const Launch& launch, const KernelSignature& kernel,
                                        const Footprint& footprint) {
    const Memory& memory = *launch.arguments[footprint.argument].memory;
    if (footprint.region.empty() || !forbids(memory, footprint.isWrite)) {
        return std::nullopt;
    }
    const Parameter& parameter = kernel.parameters[footprint.argument];
    Finding finding = findingOf(
        footprint.isWrite ? Rule::ReadOnlyWritten : Rule::WriteOnlyRead,
        footprint.location.line != 0 ? footprint.location : parameter.location,
        fmt::format("{} `{}`, whose {} was created with {}", footprint.isWrite ? "wrote" : "read", parameter.name,
                    nounOf(memory), footprint.isWrite ? "CL_MEM_READ_ONLY" : "CL_MEM_WRITE_ONLY"));
    finding.object = parameter.name;
    finding.notes = {creationNote("the " + nounOf(memory), memory)};
    finding.origin = Note{fmt::format("this {} is created with {}, but a kernel {} it as `{}`", nounOf(memory),
                                      footprint.isWrite ? "CL_MEM_READ_ONLY" : "CL_MEM_WRITE_ONLY",
                                      footprint.isWrite ? "writes" : "reads", parameter.name),
                          memory.created.location()};
    return finding;
}

std::optional<Finding> checkMappedRegion(const Access& access, const Mapping& mapping) {
    // Behind a gate, either may come to run after an unmap that is yet to be enqueued.
    if ((!access.isWrite && !mapping.isWritable) || access.command->clock.isGated() ||
        mapping.command->clock.isGated()) {
        return std::nullopt;
    }
    const Region shared = access.region.sharedWith(mapping.region);
    if (shared.empty()) {
        return std::nullopt;
    }
    const Storage& storage = *mapping.storage;
    Finding finding =
        findingOf(Rule::MappedRegion, access.command->site.location(),
                  fmt::format("{} {} {} while the host has {} of it mapped for {}", access.command->name(),
                              access.isWrite ? "writes" : "reads",
                              access.parameter.empty() ? withArticle(nounOf(storage)) : "`" + access.parameter + "`",
                              partInWords(storage, shared), mapping.isWritable ? "writing" : "reading"));
    finding.object = access.parameter;
    finding.notes = {{"it is mapped here, and not unmapped since", mapping.command->site.location()}};
    finding.origin = Note{"this map is not undone before a command uses the region", mapping.command->site.location()};
    return finding;
}

std::vector<Finding> checkMappedArguments(const Launch& launch, const KernelSignature& kernel) {
    std::vector<Finding> findings;
    for (std::size_t index = 0; index < launch.arguments.size(); ++index) {
        const LaunchArgument& argument = launch.arguments[index];
        const Parameter& parameter = kernel.parameters[index];
        for (const Mapping& mapping : argument.mappings) {
            // No kernel may be given memory that is all the host's to write, whichever bytes it then picks.
            const bool isAllMapped = mapping.isWritable && mapping.region.contains(Region(argument.memory->span));
            for (const AccessPointer& access : {argument.write, argument.read}) {
                const bool isInCode = access->isWrite ? parameter.isWritten : parameter.isRead;
                const bool isCertain =
                    access->state == Access::State::Exact || (!argument.hasFootprints && isAllMapped && isInCode);
                if (auto finding = isCertain ? checkMappedRegion(*access, mapping) : std::nullopt) {
                    findings.push_back(std::move(*finding));
                    break;
                }
            }
        }
    }
    return findings;
}

std::vector<Finding> checkAliasedImages(const Launch& launch, const KernelSignature& kernel) {
    std::vector<Finding> findings;
    for (std::size_t writer = 0; writer < launch.arguments.size(); ++writer) {
        const auto& written = launch.arguments[writer].memory;
        if (!written || !written->image || !kernel.parameters[writer].isWritten) {
            continue;
        }
        for (std::size_t reader = 0; reader < launch.arguments.size(); ++reader) {
            const auto& read = launch.arguments[reader].memory;
            if (reader != writer && read && read->image && kernel.parameters[reader].isRead &&
                read->storage == written->storage && read->span.overlaps(written->span)) {
                Finding& finding = findings.emplace_back(
                    findingOf(Rule::AliasedImage, launch.command->site.location(),
                              fmt::format("`{}` reads an image as `{}` and writes the same one as `{}`", kernel.name,
                                          kernel.parameters[reader].name, kernel.parameters[writer].name)));
                finding.object = kernel.parameters[writer].name;
                finding.notes = {creationNote("the image", *written)};
            }
        }
    }
    return findings;
}

std::optional<Finding> checkUnmap(const Mapping& mapping, const HostBlocks& blocks, CallSite site) {
    std::optional<Finding> finding;
    // With a host pointer, a map that is undone at once is a way to bring the program's own memory up to date.
    if (!mapping.command->tick.isComplete() && mapping.storage->hostAddress == 0) {
        finding = findingOf(Rule::NotAwaited, mapping.command->site.location(),
                            fmt::format("{} does not block, and the region is unmapped before anything waits for it",
                                        mapping.command->function));
    } else if (mapping.hash && blocks.hashOf(Region(mapping.host), false).value_or(*mapping.hash) != *mapping.hash) {
        finding = findingOf(Rule::ReadMapWritten, mapping.command->site.location(),
                            "the host writes to a region that is mapped with CL_MAP_READ alone");
    }
    if (finding) {
        finding->notes = {{"it is unmapped here", site.location()}};
    }
    return finding;
}

}  // namespace clcheck::host
