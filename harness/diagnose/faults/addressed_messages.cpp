#include "diagnose/faults/addressed_messages.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/support/text.hpp"
#include "runtime/shared_blocks.h"

namespace clcheck {
namespace {

const LaunchSizes::Address* addressFactsOf(const FaultContext& context, const MemoryObject& object) {
    const auto found = context.launch.addresses.find(object.parameter);
    return found == context.launch.addresses.end() ? nullptr : &found->second;
}

std::string blockInWords(const SharedBlock& block) {
    return block.variable.empty() ? "a block of shared virtual memory" : "`" + block.variable + "`";
}

void describeBlockBounds(Finding& finding, const Site& site, const std::string& action,
                         const std::vector<SharedBlock>& blocks, std::uint64_t recorded) {
    const std::uint64_t offset = recorded & ~CLC_OUTSIDE_BLOCK;
    const std::uint64_t index = CLC_BLOCK_OF(offset);
    if (index >= blocks.size()) {
        finding.message = action + " through a stored pointer, far outside the block that it leads to";
        return;
    }
    const SharedBlock& block = blocks[index];
    const std::string access =
        fmt::format("{} {} at byte {} of {}", action, counted(site.limit, "byte"),
                    grouped(static_cast<std::int64_t>(offset - CLC_BLOCK_TAG(index))), blockInWords(block));
    finding.message = fmt::format("{}, which has {}", access, counted(block.size, "byte"));
    finding.object = block.variable.empty() ? finding.object : block.variable;
    if (block.freed != nullptr) {
        const Finding stale = findingOf(Rule::UseAfterRelease, finding.location, {});
        finding.rule = stale.rule;
        finding.kind = stale.kind;
        finding.message = access + " that has been freed";
        finding.help = "free a block only when no pointer that a kernel follows leads to it any more";
        finding.notes.push_back({"it is freed here", {.file = *block.freed}});
    }
    if (block.created != nullptr) {
        finding.notes.push_back({"the block is allocated here", {.file = *block.created}});
    }
}

}  // namespace

bool describeAddressedBounds(Finding& finding, const Site& site, const FaultContext& context,
                             const std::string& action) {
    const MemoryObject& object = context.object(context.record.values[1]);
    const LaunchSizes::Address* facts = addressFactsOf(context, object);
    if (facts == nullptr) {
        return false;
    }
    if (facts->blocks) {
        describeBlockBounds(finding, site, action, *facts->blocks, context.record.values[0]);
        return true;
    }
    const auto offset = static_cast<std::int64_t>(context.record.values[0] - facts->start);
    const auto stride = static_cast<std::int64_t>(std::max<std::size_t>(object.element.size, 1));
    const bool isElement = offset % stride == 0 && site.limit == object.element.size;
    finding.message =
        fmt::format("{} {} of `{}`, which points to byte {} of a block of {}", action,
                    isElement ? "element " + grouped(offset / stride)
                              : fmt::format("{} at byte {}", counted(site.limit, "byte"), grouped(offset)),
                    object.name, grouped(facts->start), counted(context.sizeOf(object), "byte"));
    return true;
}

std::string namePartInLaunch(const FaultContext& context, const MemoryObject& object, std::uint64_t offset,
                             std::uint64_t size) {
    const LaunchSizes::Address* facts = addressFactsOf(context, object);
    if (facts == nullptr) {
        return namePart(object, offset, size);
    }
    if (!facts->blocks) {
        return offset >= facts->start
                   ? namePart(object, offset - facts->start, size)
                   : fmt::format("byte {} of the block that `{}` points into", grouped(offset), object.name);
    }
    const auto block = std::ranges::find_if(
        *facts->blocks, [&](const SharedBlock& one) { return one.freed == nullptr && offset - one.place < one.size; });
    return block == facts->blocks->end()
               ? object.name
               : fmt::format("byte {} of {}", grouped(offset - block->place), blockInWords(*block));
}

}  // namespace clcheck
