#include "intercept/rules/host_memory_rules.hpp"

#include <fmt/core.h>

#include "core/support/text.hpp"
#include "intercept/rules/wording.hpp"

namespace clcheck::host {

std::optional<Overrun> checkExtent(const HostBlocks& blocks, std::size_t address, std::size_t size,
                                   std::string_view function, CallSite site) {
    const auto block = blocks.roomAt(address);
    if (!block || size <= block->span.end - address) {
        return std::nullopt;
    }
    const std::size_t room = block->span.end - address;
    const std::size_t start = address - block->span.begin;
    Finding finding = findingOf(
        Rule::HostOverrun, site.location(),
        Sentence("{} needs {} of the host's memory, and the pointer {} {}: {} too few", function, counted(size, "byte"),
                 start == 0 ? "leads to" : fmt::format("is {} into", counted(start, "byte")), blockInWords(*block),
                 grouped(size - room)));
    finding.object = block->symbol;
    if (block->created.placeholder != nullptr) {
        finding.notes.push_back({"that memory comes from here", block->created.location()});
    }
    const std::size_t times = size / room;
    if (block->origin == HostBlock::Origin::StackFrame) {
        finding.help = "was the address of a pointer or of a container given, as in `&data`, for that of its elements?";
    } else if (block->origin == HostBlock::Origin::Heap && start == 0 && room == sizeof(void*)) {
        finding.help = "the block has the size of a pointer; was it allocated with `sizeof` of one?";
    } else if (size % room == 0 && (times == 4 || times == 8)) {
        finding.help = fmt::format(
            "that is {} times too little: was a count of {}-byte elements given for bytes, or `sizeof` applied twice?",
            times, times);
    }
    const bool isInSlack = size - room <= block->slack;
    const bool isCertain = block->origin != HostBlock::Origin::StackFrame && !(isInSlack && block->mayOwnSlack);
    finding.severity = isCertain ? Severity::Error : Severity::Warning;
    return Overrun{std::move(finding), isInSlack || !isCertain ? size : room, isCertain};
}

std::optional<Finding> checkSourceUnchanged(const Transfer& transfer, const HostBlocks& blocks, CallSite wait) {
    if (!transfer.hash) {
        return std::nullopt;
    }
    const auto hash = blocks.hashOf(transfer.host, transfer.block != nullptr);
    if (hash == transfer.hash) {
        return std::nullopt;
    }
    Finding finding = findingOf(
        hash ? Rule::ChangedInTransfer : Rule::FreedInUse, transfer.command->site.location(),
        Sentence("{} does not block, and its source of {} is {} before anything waits for it",
                 transfer.command->function, counted(transfer.host.byteCount(), "byte"), hash ? "changed" : "freed"));
    finding.notes = {{"that has happened by the time of this call", wait.location()}};
    return finding;
}

Finding freedInTransfer(const Transfer& transfer) {
    Finding finding = findingOf(Rule::FreedInUse, transfer.command->site.location(),
                                Sentence("{} does not block, and its {} is freed before anything waits for it",
                                         transfer.command->function, transfer.fillsHost ? "target" : "source"));
    finding.notes = {{"it is freed here", transfer.block->freed->location()}};
    return finding;
}

Finding sharedFreedInUse(const Storage& block, std::string_view function, CallSite site) {
    Finding finding =
        findingOf(Rule::FreedInUse, site.location(),
                  Sentence("{} frees {} before anything waits for the commands that use it", function,
                           withArticle(nounOf(block))),
                  fmt::format("{} does not wait: call clFinish first, or wait for those commands", function));
    if (!block.outstanding.empty()) {
        const Command& last = *block.outstanding.back()->command;
        finding.notes.push_back({last.name() + " uses it here", last.site.location()});
    }
    finding.notes.push_back({"it is allocated here", block.created.location()});
    return finding;
}

Finding freedUnderBuffer(const Storage& storage, const Command* user) {
    const std::string object = storage.image ? "an image" : "a buffer";
    const Location freed = storage.hostBlock->freed->location();
    Finding finding = findingOf(
        Rule::FreedInUse, user != nullptr ? user->site.location() : freed,
        user != nullptr
            ? Sentence("{} uses {} whose host memory has been freed", user->name(), object)
            : Sentence("the host memory of {} is freed before anything waits for the commands that use it", object),
        "keep the memory until the object's last command is over, or create it with CL_MEM_COPY_HOST_PTR");
    if (user != nullptr) {
        finding.notes.push_back({"it is freed here", freed});
    }
    finding.notes.push_back({"CL_MEM_USE_HOST_PTR lends it to OpenCL here", storage.created.location()});
    return finding;
}

std::optional<Finding> checkAwaited(const Transfer& transfer) {
    if (!transfer.fillsHost || transfer.command->tick.isComplete()) {
        return std::nullopt;
    }
    return findingOf(Rule::NotAwaited, transfer.command->site.location(),
                     Sentence("{} does not block, and nothing ever waits for its {}", transfer.command->function,
                              counted(transfer.host.byteCount(), "byte")));
}

std::optional<Finding> checkLaunchAwaited(const Storage& storage) {
    const CommandPointer& launch = storage.lastWritingLaunch;
    if ((storage.hostAddress == 0 && !storage.isFineGrained) || !launch || launch->tick.isComplete()) {
        return std::nullopt;
    }
    Finding finding = findingOf(
        Rule::NotAwaited, launch->site.location(),
        Sentence("{} writes memory that the host shares, and nothing ever waits for it", launch->name()),
        storage.isShared ? "the data may not be there yet; call clFinish before using it"
                         : "the data may not be there yet; map the object with a blocking call before using it");
    finding.notes = {{fmt::format("the {} is created here", nounOf(storage)), storage.created.location()}};
    return finding;
}

Finding usedBeforeWait(const Command& command, CallSite seenAt) {
    Finding finding = findingOf(
        Rule::UsedBeforeWait, command.site.location(),
        Sentence("{} does not block, and the host touches its memory before anything waits for it", command.name()));
    finding.notes = {{"that has happened by the time of this call", seenAt.location()}};
    return finding;
}

}  // namespace clcheck::host
