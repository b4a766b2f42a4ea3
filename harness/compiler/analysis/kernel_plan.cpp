#include "compiler/analysis/kernel_plan.hpp"

#include "compiler/analysis/kernel_weight.hpp"

namespace clcheck {

KernelPlan::KernelPlan(const SyntaxTree& syntax, const clang::FunctionDecl* kernel, const InstrumentRequest& wanted)
    : tree(syntax),
      request(wanted),
      code(kernel, wanted.device.quirks.has(Quirk::SubGroupsFromBarriers)),
      objects(syntax, code, wanted.specialization.arguments),
      pointsTo(code, objects),
      ranges(code, wanted.specialization),
      phases(code, wanted.specialization.elidesChecks()),
      accesses(findAccesses(code, pointsTo)),
      weight(KernelScales().weigh(kernel)) {
    noteAccesses(code, pointsTo, accesses, objects);
    for (const AccessFacts& access : accesses) {
        for (const unsigned id : access.targets.objects) {
            if (access.writes && objects[id].space == AddressSpace::Local) {
                localWrites.emplace(id, phases.of(access.at));
            }
        }
    }
}

}  // namespace clcheck
