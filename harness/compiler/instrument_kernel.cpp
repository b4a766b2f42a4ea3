#include "compiler/instrument_kernel.hpp"

#include <algorithm>

#include "compiler/analysis/barrier_exits.hpp"
#include "compiler/analysis/image_plan.hpp"
#include "compiler/analysis/ledger_plan.hpp"
#include "compiler/analysis/program_variables.hpp"
#include "compiler/analysis/shadow_plan.hpp"
#include "compiler/analysis/uniformity.hpp"
#include "compiler/builtin_prototypes.hpp"
#include "compiler/checks/checks.hpp"
#include "compiler/describe_kernels.hpp"
#include "compiler/driver_options.hpp"
#include "compiler/facts/find_facts.hpp"
#include "compiler/facts/outline.hpp"
#include "compiler/parameter_space.hpp"
#include "compiler/rewrite/program_text.hpp"
#include "compiler/slice/slice_kernel.hpp"

namespace clcheck {
namespace {

void planShadows(KernelPlan& plan) {
    noteNarrowAtomics(plan);
    planRaceCells(plan);
    planImageShadows(plan);
    planLedgers(plan);
    planExtraWords(plan);
    planWrittenMaps(plan);
}

bool needsPredication(const KernelPlan& plan) {
    const InstrumentRequest& request = plan.request;
    if (request.specialization.concessions.has(Concession::NoBallots) ||
        !plan.code.hasBarrier(plan.code.kernel()->getBody())) {
        return false;
    }
    const bool subGroupsWait = request.device.quirks.has(Quirk::SubGroupsFromBarriers);
    // The host settles nothing unless it has found that whole groups reach each barrier.
    const bool mayDiverge = !request.specialization.elidesChecks() ||
                            (request.specialization.residue.isEverything &&
                             !barriersAreUniform(plan.code, plan.objects, plan.pointsTo, subGroupsWait));
    // There only predication can tell which work-items take part in a shuffle.
    const bool findsAbsentSources =
        subGroupsWait && request.checks.has(Rule::MissingWorkItem) && plan.code.uses(BuiltinKind::Collective);
    return (mayDiverge && (request.checks.has(Kind::BarrierDivergence) || findsAbsentSources)) ||
           (request.device.quirks.has(Quirk::FirstItemDecidesBranches) &&
            mayPartAfterSkippableBarrier(plan.code, plan.objects, plan.pointsTo));
}

RewrittenProgram rewriteWithPredication(KernelPlan& plan) {
    try {
        plan.isPredicated = true;
        return rewriteProgram(plan, allChecks);
    } catch (const Unsupported& reason) {
        plan.unchecked.push_back(findingOf(Rule::UncheckedKind, plan.tree.locate(reason.where),
                                           fmt::format("barrier divergence is not checked: {}", reason.what())));
        plan.unchecked.back().gapIn = Kind::BarrierDivergence;
        plan.isPredicated = false;
        return rewriteProgram(plan, allChecks);
    }
}

/// The checked kernel is a program of its own. Unless it is told where the variables are, it has copies of them.
void refuseCopiesOfChangingVariables(const KernelPlan& plan) {
    const ProgramVariables all(plan.tree);
    const ProgramVariables::Reach reach = all.reachOf(plan.code.kernel());
    if (std::ranges::count(plan.request.specialization.arguments, Addressed::Variable, &ArgumentFacts::addressed) !=
        0) {
        if (const clang::VarDecl* alias = reach.constantAlias) {
            throw Unsupported(fmt::format("`{}` holds the address of a `global` variable", alias->getNameAsString()),
                              alias->getLocation());
        }
        return;
    }
    const auto variable = std::ranges::find_if(
        reach.variables, [&](const clang::VarDecl* one) { return !one->getType().isConstant(plan.code.context()); });
    const auto mayChange = [&](const clang::FunctionDecl* kernel) { return all.reachOf(kernel).mayChange; };
    if (variable != reach.variables.end() && std::ranges::any_of(kernelsOf(plan.tree), mayChange)) {
        throw Unsupported(fmt::format("`{}` keeps its value between launches, and cannot be shared with it here",
                                      (*variable)->getNameAsString()),
                          (*variable)->getLocation());
    }
}

RewrittenProgram rewrite(KernelPlan& plan) {
    refuseCopiesOfChangingVariables(plan);
    planShadows(plan);
    return needsPredication(plan) ? rewriteWithPredication(plan) : rewriteProgram(plan, allChecks);
}

const clang::FunctionDecl* requestedKernel(const SyntaxTree& tree, const InstrumentRequest& request) {
    const auto kernels = kernelsOf(tree);
    const auto kernel =
        std::ranges::find_if(kernels, [&](const auto* candidate) { return candidate->getName() == request.kernel; });
    return kernel != kernels.end() ? *kernel : throw Unsupported("Clang does not find it in the source", {});
}

CheckedSource instrument(const SyntaxTree& tree, const clang::FunctionDecl* kernel, const InstrumentRequest& request) {
    KernelPlan plan(tree, kernel, request);
    CheckedSource checked = rewrite(plan).checked;
    requireRoomForParameters(plan, checked);
    checked.usesAtomics = plan.code.uses(BuiltinKind::Atomic);
    checked.canRunTwice =
        checked.canRunTwice && !plan.code.uses(BuiltinKind::Printf) && !plan.code.uses(BuiltinKind::UnknownPointers);
    if (!request.specialization.isScreen()) {
        checked.facts = findSourceFacts(plan, checked);
    }
    return checked;
}

}  // namespace

CheckedSource instrumentKernel(const ParsedProgram& program, const InstrumentRequest& request) {
    const SyntaxTree& tree = program.tree();
    try {
        const clang::FunctionDecl* kernel = requestedKernel(tree, request);
        CheckedSource checked = instrument(tree, kernel, request);
        checked.options = driverOptionsFor(program, kernel);
        if (request.specialization.observation == Observation::StepsUnfused) {
            checked.text.insert(0, "#pragma OPENCL FP_CONTRACT OFF\n");
        }
        std::optional<std::string> prototypes;
        program.withTreeOf(checked.text, [&](const SyntaxTree& parsed) {
            checked.mayNotBuild = !parsed.errors().empty();
            if (!checked.mayNotBuild && request.device.quirks.has(Quirk::ReadsHeaderInEachBuild)) {
                prototypes = builtinPrototypes(parsed);
            }
        });
        if (prototypes) {
            checked.text.insert(0, *prototypes);
            checked.options += " -D_OPENCL_H_";
        }
        return checked;
    } catch (const Unsupported& reason) {
        return {.failure = reason.what(), .failureLocation = tree.locate(reason.where)};
    }
}

std::optional<KernelOutline> outlineKernel(const ParsedProgram& program, const InstrumentRequest& request) try {
    return outlineOf(KernelPlan(program.tree(), requestedKernel(program.tree(), request), request));
} catch (const Unsupported&) {
    return std::nullopt;
}

std::optional<KernelSlice> sliceKernel(const ParsedProgram& program, const InstrumentRequest& request) try {
    KernelPlan plan(program.tree(), requestedKernel(program.tree(), request), request);
    return sliceKernel(plan, rewrite(plan));
} catch (const Unsupported&) {
    return std::nullopt;
}

}  // namespace clcheck
