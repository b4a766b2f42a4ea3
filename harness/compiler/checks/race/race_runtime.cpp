#include "compiler/checks/race/race_runtime.hpp"

#include "compiler/analysis/ledger_plan.hpp"
#include "compiler/analysis/shadow_plan.hpp"
#include "compiler/runtime_text.hpp"

namespace clcheck {
namespace {

// With more, inlining the detailed pass's cells costs seconds to build.
constexpr std::size_t mostAccessesWithInlinedCells = 16;

bool anyObjectIn(const KernelPlan& plan, AddressSpace space, const std::function<bool(const Object&)>& matches) {
    for (unsigned id = 0; id < plan.objects.size(); ++id) {
        if (shadowSpace(plan.objects[id]) == space && matches(plan.objects[id])) {
            return true;
        }
    }
    return false;
}

bool anyImage(const KernelPlan& plan, const std::function<bool(const Object&)>& matches) {
    return std::ranges::any_of(plan.images, [&](const auto& entry) { return matches(entry.second); });
}

bool hasPlainCells(const Object& object) {
    return object.cellWords != 0 && !object.hasLedger;
}

/// The runtime's functions for the shadows of one address space.
std::string runtimeForSpace(const KernelPlan& plan, AddressSpace space) {
    const bool isLocal = space == AddressSpace::Local;
    const auto any = [&](const std::function<bool(const Object&)>& matches) {
        return anyObjectIn(plan, space, matches) || (!isLocal && anyImage(plan, matches));
    };
    if (!any([](const Object& object) { return object.cellWords != 0; })) {
        return {};
    }
    const Specialization& launch = plan.request.specialization;
    // Screening on a CPU does without atomics. It can miss two accesses that are nanoseconds apart, and invents
    // nothing.
    const bool isPlain = plan.request.device.quirks.has(Quirk::SerialGroups) && (isLocal || launch.isScreen());
    // On a CPU the atomics order a cell without a fence, which is slow there and runs into Quirk::FenceIsBarrier. A
    // ledger can then miss accesses that are nanoseconds apart.
    const bool needsFence = !plan.request.device.isCpu;
    const bool usesHalves = !isPlain && !plan.request.device.hasLongAtomics;
    const bool inlinesCells = isLocal && plan.accesses.size() <= mostAccessesWithInlinedCells;
    // In a serial group, a loop with barriers runs far slower if it holds a call, even one that is never made.
    const bool inlinesRecords = inlinesCells && isPlain && !launch.isOutlined();
    const auto named = [&](const char* stem) { return fmt::format("clc_{}_{}", stem, nameOf(space)); };
    const std::map<std::string_view, std::string> macros{
        {"CLC_TOUCH", named("touch")},
        {"CLC_TOUCH_CELL", named("touch_cell")},
        {"CLC_CELL_CHECK", inlinesCells ? "CLC_CHECK" : "CLC_COLD"},
        {"CLC_RECORD_RACE", inlinesRecords ? "clc_record_race_in_place" : "clc_record_race"},
        {"CLC_TOUCH_COPIES", named("touch_copies")},
        {"CLC_TOUCH_LEDGER", named("touch_ledger")},
        {"CLC_ENTER", named("enter")},
        {"CLC_LOAD_ENTRY", named("load_entry")},
        {"CLC_STORE_ENTRY", named("store_entry")},
        {"CLC_CELLS", isLocal && !launch.concessions.has(Concession::SpilledLocalCells) ? "__local" : "__global"},
        {"CLC_IS_LOCAL", isLocal ? "true" : "false"},
        {"CLC_LOAD", usesHalves ? named("load_cell") : "*"},
        {"CLC_REPLACE", usesHalves ? named("replace_cell") : (isPlain ? "CLC_STORE_CELL" : "atom_cmpxchg")},
        {"CLC_EXCHANGE", isPlain ? "CLC_SWAP" : "CLC_ATOMIC_SWAP"},
        {"CLC_SET_BITS", "atomic_or"},
        {"CLC_PUBLISH", needsFence ? "mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)" : "(void)0"}};
    std::string text;
    for (const auto& [name, value] : macros) {
        text += fmt::format("#undef {0}\n#define {0} {1}\n", name, value);
    }
    text += usesHalves ? embedded::raceHalvesRuntime : "";
    text += std::string(embedded::raceTouchRuntime) + std::string(embedded::raceAccessRuntime);
    return any(&Object::hasLedger)
               ? text + std::string(embedded::ledgerTouchRuntime) + std::string(embedded::ledgerAccessRuntime)
               : text;
}

}  // namespace

bool hasCells(const KernelPlan& plan, AddressSpace space) {
    return anyObjectIn(plan, space, hasPlainCells);
}

bool imagesHaveCells(const KernelPlan& plan) {
    return anyImage(plan, hasPlainCells);
}

std::string raceRuntimeFor(const KernelPlan& plan) {
    std::string text = std::string(embedded::raceCellRuntime) + std::string(embedded::raceRuntime);
    text += hasLedgers(plan) ? embedded::ledgerRuntime : "";
    return text + runtimeForSpace(plan, AddressSpace::Local) + runtimeForSpace(plan, AddressSpace::Global);
}

}  // namespace clcheck
