#include "intercept/rules/access_rules.hpp"

#include <fmt/core.h>

#include "intercept/rules/wording.hpp"

namespace clcheck::host {
namespace {

bool forbids(const Memory& memory, bool isWrite) {
    return (memory.flags & (isWrite ? CL_MEM_READ_ONLY : CL_MEM_WRITE_ONLY)) != 0;
}

/// Behind a blocker, either may come to run after an unmap that is yet to be enqueued.
bool clashesWith(const Access& access, const Mapping& mapping) {
    return (access.isWrite || mapping.isWritable) && !access.command->clock.isBlocked() &&
           !mapping.command->clock.isBlocked();
}

Note stillMappedNote(const Mapping& mapping) {
    return {"it is mapped here, and not unmapped since", mapping.command->site.location()};
}

Finding aliasedImage(const Launch& launch, const KernelSignature& kernel, std::size_t reader, std::size_t writer) {
    Finding finding = findingOf(Rule::AliasedImage, launch.command->site.location(),
                                Sentence("`{}` reads an image as `{}` and writes the same one as `{}`", kernel.name,
                                         kernel.parameters[reader].name, kernel.parameters[writer].name));
    finding.object = kernel.parameters[writer].name;
    finding.notes = {creationNote("the image", *launch.arguments[writer].memory)};
    return finding;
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
        Sentence("{} `{}`, whose {} was created with {}", footprint.isWrite ? "wrote" : "read", parameter.name,
                 nounOf(memory), footprint.isWrite ? "CL_MEM_READ_ONLY" : "CL_MEM_WRITE_ONLY"));
    finding.object = parameter.name;
    finding.notes = {creationNote("the " + nounOf(memory), memory)};
    finding.origin = originOf(Mistake::WrongAccessFlags, memory.created.location(), parameter.name,
                              {nounOf(memory), footprint.isWrite ? "CL_MEM_READ_ONLY" : "CL_MEM_WRITE_ONLY",
                               footprint.isWrite ? "writes" : "reads"});
    return finding;
}

std::optional<Finding> checkMappedRegion(const Access& access, const Mapping& mapping) {
    if (!clashesWith(access, mapping)) {
        return std::nullopt;
    }
    const Region shared = access.region.sharedWith(mapping.region);
    if (shared.empty()) {
        return std::nullopt;
    }
    const Storage& storage = *mapping.storage;
    Finding finding =
        findingOf(Rule::MappedRegion, access.command->site.location(),
                  Sentence("{} {} {} while the host has {} of it mapped for {}", access.command->name(),
                           access.isWrite ? "writes" : "reads",
                           access.parameter.empty() ? withArticle(nounOf(storage)) : "`" + access.parameter + "`",
                           partInWords(storage, shared), mapping.isWritable ? "writing" : "reading"));
    finding.object = access.parameter;
    finding.notes = {stillMappedNote(mapping)};
    finding.origin = originOf(Mistake::StillMapped, mapping.command->site.location());
    return finding;
}

std::optional<Finding> checkMappedObject(const Access& access, const Memory& memory, const Mapping& mapping) {
    // Shared virtual memory is mapped by the region.
    if (!clashesWith(access, mapping) || memory.storage->isShared || !memory.span.overlaps(mapping.objectSpan)) {
        return std::nullopt;
    }
    Finding finding =
        findingOf(Rule::MappedObject, access.command->site.location(),
                  Sentence("{} {} {} while the host has a part of the same {} mapped for {}: {}",
                           access.command->name(), access.isWrite ? "writes" : "reads",
                           access.parameter.empty() ? withArticle(nounOf(memory)) : "`" + access.parameter + "`",
                           nounOf(*mapping.storage), mapping.isWritable ? "writing" : "reading",
                           partInWords(*mapping.storage, mapping.region)));
    finding.object = access.parameter;
    finding.notes = {stillMappedNote(mapping)};
    return finding;
}

std::optional<Finding> checkOverlappingMaps(const Access& access, const Mapping& mapping) {
    const Region shared = access.region.sharedWith(mapping.region);
    if (!access.isWrite || !mapping.isWritable || !clashesWith(access, mapping) || mapping.storage->isShared ||
        shared.empty()) {
        return std::nullopt;
    }
    Finding finding = findingOf(
        Rule::InvalidAccepted, access.command->site.location(),
        Sentence("{} should have failed with CL_INVALID_OPERATION: the host has {} mapped for writing already",
                 access.command->function, partInWords(*mapping.storage, shared)),
        "each map may get a copy of its own, and the last unmap then wins; unmap the first, or use its pointer");
    finding.notes = {stillMappedNote(mapping)};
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
            std::optional<Finding> inRegion;
            std::optional<Finding> inObject;
            for (const AccessPointer& access : {argument.write, argument.read}) {
                const bool isInCode = access->isWrite ? parameter.isWritten : parameter.isRead;
                if (access->state == Access::State::Exact || (!argument.hasFootprints && isAllMapped && isInCode)) {
                    inRegion = inRegion ? inRegion : checkMappedRegion(*access, mapping);
                    inObject = inObject ? inObject : checkMappedObject(*access, *argument.memory, mapping);
                }
            }
            if (inRegion || inObject) {
                findings.push_back(inRegion ? *inRegion : *inObject);
            }
        }
    }
    return findings;
}

std::optional<Finding> checkAliasedHostPointers(const Command& command, const Memory& one, const Memory& other) {
    if (one.storage == other.storage || one.storage->hostAddress == 0 || other.storage->hostAddress == 0) {
        return std::nullopt;
    }
    Finding finding =
        findingOf(Rule::AliasedHostPointer, command.site.location(),
                  Sentence("{} uses two memory objects that lie in the same host memory, and writes one of them",
                           command.name()));
    finding.notes = {creationNote("one", one), creationNote("the other", other)};
    return finding;
}

std::vector<Finding> checkAliasedArguments(const Launch& launch, const KernelSignature& kernel) {
    std::vector<Finding> findings;
    for (std::size_t writer = 0; writer < launch.arguments.size(); ++writer) {
        const auto& written = launch.arguments[writer].memory;
        for (std::size_t user = 0; written && kernel.parameters[writer].isWritten && user < launch.arguments.size();
             ++user) {
            const auto& used = launch.arguments[user].memory;
            const Parameter& parameter = kernel.parameters[user];
            if (user == writer || !used || (!parameter.isRead && (!parameter.isWritten || user < writer))) {
                continue;
            }
            // With one qualifier for both, it is one image under two names.
            if (used->image && written->image && parameter.isRead &&
                parameter.imageAccess != kernel.parameters[writer].imageAccess && used->storage == written->storage &&
                used->span.overlaps(written->span)) {
                findings.push_back(aliasedImage(launch, kernel, user, writer));
            } else if (used->storage->hostSpanOf(used->span).overlaps(written->storage->hostSpanOf(written->span))) {
                if (auto finding = checkAliasedHostPointers(*launch.command, *used, *written)) {
                    findings.push_back(std::move(*finding));
                }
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
                            Sentence("{} does not block, and the region is unmapped before anything waits for it",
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
