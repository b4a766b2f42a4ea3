#include "compiler/instrument_kernel.hpp"

#include <algorithm>

#include "compiler/analysis/barrier_exits.hpp"
#include "compiler/analysis/image_plan.hpp"
#include "compiler/analysis/ledger_plan.hpp"
#include "compiler/analysis/program_variables.hpp"
#include "compiler/analysis/shadow_plan.hpp"
#include "compiler/analysis/uniformity.hpp"
#include "compiler/checks/checks.hpp"
#include "compiler/describe_kernels.hpp"
#include "compiler/driver_options.hpp"
#include "compiler/facts/find_facts.hpp"
#include "compiler/parameter_space.hpp"
#include "compiler/rewrite/program_text.hpp"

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
    const bool mayDiverge = !request.specialization.elidesChecks() ||
                            !barriersAreUniform(plan.code, plan.objects, plan.pointsTo, subGroupsWait);
    // There only predication can tell which work-items take part in a shuffle.
    const bool findsAbsentSources =
        subGroupsWait && request.checks.has(Rule::MissingWorkItem) && plan.code.uses(BuiltinKind::Collective);
    return (mayDiverge && (request.checks.has(Kind::BarrierDivergence) || findsAbsentSources)) ||
           (request.device.quirks.has(Quirk::FirstItemDecidesBranches) &&
            mayPartAfterSkippableBarrier(plan.code, plan.objects, plan.pointsTo));
}

CheckedSource rewriteWithPredication(KernelPlan& plan) {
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

CheckedSource instrument(const SyntaxTree& tree, const clang::FunctionDecl* kernel, const InstrumentRequest& request) {
    KernelPlan plan(tree, kernel, request);
    refuseCopiesOfChangingVariables(plan);
    planShadows(plan);
    CheckedSource checked = needsPredication(plan) ? rewriteWithPredication(plan) : rewriteProgram(plan, allChecks);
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
    const auto kernels = kernelsOf(tree);
    const auto kernel =
        std::ranges::find_if(kernels, [&](const auto* candidate) { return candidate->getName() == request.kernel; });
    if (kernel == kernels.end()) {
        return {.failure = "Clang does not find it in the source"};
    }
    try {
        CheckedSource checked = instrument(tree, *kernel, request);
        checked.options = driverOptionsFor(program, *kernel);
        checked.mayNotBuild = !program.accepts(checked.text);
        return checked;
    } catch (const Unsupported& reason) {
        return {.failure = reason.what(), .failureLocation = tree.locate(reason.where)};
    }
}

}  // namespace clcheck
