#include "compiler/rewrite/program_text.hpp"

#include <bit>

#include "compiler/rewrite/flag_rows.hpp"
#include "compiler/rewrite/functions.hpp"
#include "compiler/runtime_text.hpp"

namespace clcheck {
namespace {

std::string settings(const Rewriter& rewriter) {
    const CheckedSource& result = rewriter.result;
    const DeviceTraits& device = rewriter.plan.request.device;
    const Specialization& launch = rewriter.plan.request.specialization;
    const bool hasBarriers = rewriter.code.hasBarrier(rewriter.code.kernel()->getBody());
    const std::map<std::string_view, std::size_t> numbers{
        {"CLC_SCREEN", rewriter.isScreening()},
        {"CLC_OUTLINED", launch.isOutlined()},
        {"CLC_SERIAL_GROUPS", device.quirks.has(Quirk::SerialGroups)},
        {"CLC_FIRST_ITEM_DECIDES", device.quirks.has(Quirk::FirstItemDecidesBranches)},
        {"CLC_SUB_GROUPS_FROM_BARRIERS", device.quirks.has(Quirk::SubGroupsFromBarriers)},
        {"CLC_HAS_BARRIERS", hasBarriers},
        {"CLC_KNOWN_TO_FAULT", launch.form == Form::Counting},
        {"CLC_LONG_ATOMICS", device.hasLongAtomics},
        {"CLC_USES_SUB_GROUPS", rewriter.plan.usesSubGroups},
        {"CLC_SHORT_GROUPS", device.allowsShortGroups},
        {"CLC_FLAG_ROWS", result.flagRows.count},
        {"CLC_ROW_LENGTH", result.flagRows.length},
        {"CLC_SLOTS", slotCount(result)},
        {"CLC_FIRST_RACE_SLOT", result.sites.size()},
        {"CLC_SITE_BITS", result.raceSiteBits},
        {"CLC_KNOWN_OBJECTS", rewriter.pointsTo.escaped().size()}};
    std::string text = "#define CLC_OBJECT_FIELDS" + rewriter.stateFields + "\n";
    for (const auto& [name, value] : numbers) {
        text += fmt::format("#define {} {}\n", name, value);
    }
    if (device.quirks.has(Quirk::StaleGlobalId)) {
        text += embedded::globalIdRuntime;
    }
    if (const auto blocks = rewriter.objects.blocks()) {
        text += fmt::format("#define CLC_BLOCKS_OBJECT {}\n{}", *blocks, embedded::sharedBlocksRuntime);
    }
    rewriter.notify(&Observer::addDefinitions, text);
    return text;
}

std::string runtime(const Rewriter& rewriter) {
    std::string text;
    for (const std::string_view part :
         {embedded::layoutRuntime, embedded::stateRuntime, embedded::arithmeticRuntime, embedded::barrierRuntime,
          embedded::writtenMapRuntime, embedded::misalignedRuntime, embedded::escapedPointersRuntime}) {
        text += part;
    }
    rewriter.notify(&Observer::addRuntime, text);
    return text;
}

std::string withoutFunctions(const Rewriter& rewriter) {
    const KernelPlan& plan = rewriter.plan;
    std::vector<Edit> removals;
    for (const clang::Decl* declaration : plan.tree.declarations()) {
        const auto* function = dyn_cast<clang::FunctionDecl>(declaration);
        if (function != nullptr && function->doesThisDeclarationHaveABody()) {
            removals.push_back({rewriter.text.spanOfDefinition(function), ""});
        }
    }
    return rewriter.text.of(Span{0, static_cast<unsigned>(plan.tree.source().text.size())}, std::move(removals));
}

/// The runtime comes first, and its types may need the user's extensions.
std::string enabledExtensions(const Rewriter& rewriter) {
    const KernelPlan& plan = rewriter.plan;
    const std::string pragmas = rewriter.text.pragmasIn({0, static_cast<unsigned>(plan.tree.source().text.size())});
    llvm::SmallVector<llvm::StringRef> lines;
    llvm::StringRef(pragmas).split(lines, '\n');
    std::string enabled;
    for (const llvm::StringRef line : lines) {
        enabled += line.contains("OPENCL EXTENSION") && line.contains(": enable") ? line.str() + "\n" : "";
    }
    return enabled;
}

}  // namespace

RewrittenProgram rewriteProgram(const KernelPlan& plan, std::span<const ObserverFactory> observers) {
    Rewriter rewriter(plan, observers);
    rewriter.result.flagRows = planFlagRows(plan, rewriter.result.coverage.marks);
    std::string functions;
    for (const clang::FunctionDecl* function : plan.code.functions()) {
        functions += rewriteFunction(rewriter, function);
    }
    functions = rewriter.outliner.finish(functions);
    CheckedSource& result = rewriter.result;
    result.raceSiteBits = static_cast<unsigned>(std::bit_width(result.raceSites.size()));
    const std::string extensions = enabledExtensions(rewriter);
    result.text = extensions + settings(rewriter) + runtime(rewriter) + rewriter.definitions() +
                  withoutFunctions(rewriter) + extensions + functions;
    for (unsigned id = 0; id < plan.objects.size(); ++id) {
        result.objects.push_back(plan.objects[id]);
    }
    result.unchecked.insert(result.unchecked.end(), plan.unchecked.begin(), plan.unchecked.end());
    return {std::move(result), std::move(rewriter.siteNodes), std::move(rewriter.marks)};
}

}  // namespace clcheck
