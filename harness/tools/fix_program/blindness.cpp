#include "tools/fix_program/blindness.hpp"

#include <algorithm>

namespace clcheck::fix {
namespace {

struct WrittenBuffers {
    std::vector<ArgumentEdit> parameters;
    bool areAllOutputs = true;  ///< False if kernels write images or shared memory, or are unknown.
};

WrittenBuffers writtenBuffers(const Baseline& baseline, ArgumentAction action) {
    WrittenBuffers written;
    std::set<std::pair<std::string, std::size_t>> seen;
    for (const SeenCall& call : baseline.calls) {
        const KernelSignature* signature = baseline.sources.signatureOf(call);
        written.areAllOutputs = written.areAllOutputs && (call.kind != CallKind::Launch || signature != nullptr);
        for (std::size_t index = 0; signature != nullptr && index < call.arguments.size(); ++index) {
            const Parameter& parameter = signature->parameters[index];
            if (!parameter.isWritten || parameter.kind == ParameterKind::Local) {
                continue;
            }
            if (parameter.kind != ParameterKind::Buffer || call.arguments[index].kind == ArgumentKind::Shared) {
                written.areAllOutputs = false;
            } else if (seen.emplace(call.kernel, index).second) {
                written.parameters.push_back({.kernel = call.kernel,
                                              .index = index,
                                              .action = action,
                                              .givenType = parameter.type.element.value_or(ElementType{}).scalar});
            }
        }
    }
    return written;
}

}  // namespace

std::uint64_t countNans(const Program& program, const Baseline& baseline, EditPlan plan, Purpose purpose) {
    const std::size_t others = plan.arguments.size();
    std::ranges::copy_if(
        writtenBuffers(baseline, ArgumentAction::CountNans).parameters, std::back_inserter(plan.arguments),
        [](const ArgumentEdit& edit) { return edit.givenType == Scalar::Float || edit.givenType == Scalar::Double; });
    return plan.arguments.size() == others ? 0 : runPlain(program, plan, baseline.compileSeconds, purpose).nans;
}

std::string whyCheckIsBlind(const Program& program, const Baseline& baseline, const EditPlan& plan, Purpose purpose) {
    if (countNans(program, baseline, plan, purpose) > baseline.nans) {
        return "the kernels then give NaNs, which a test such as `difference > tolerance` lets through";
    }
    const WrittenBuffers written = writtenBuffers(baseline, ArgumentAction::Spoil);
    EditPlan spoiling = plan;
    std::ranges::copy(written.parameters, std::back_inserter(spoiling.arguments));
    const bool isBlind = written.areAllOutputs && !written.parameters.empty() &&
                         runPlain(program, spoiling, baseline.compileSeconds, purpose).passes;
    return isBlind ? "the program then also passes when all that its kernels write is overwritten with nonsense" : "";
}

}  // namespace clcheck::fix
