#include "compiler/respond.hpp"

#include "compiler/analysis/kernel_weight.hpp"
#include "compiler/describe_kernels.hpp"
#include "compiler/instrument_kernel.hpp"
#include "compiler/variable_home.hpp"

namespace clcheck {

InstrumentResponse respond(const InstrumentRequest& request) {
    const ParsedProgram program(request);
    InstrumentResponse response{.dependencies = program.dependencies, .macroQuestions = program.macroQuestions};
    if (!program.macroQuestions.empty()) {
        response.checked.failure =
            fmt::format("the driver's value of `{}` is not known", *program.macroQuestions.begin()->second.begin());
        return response;
    }
    response.description.buildErrors = program.errors;
    if (request.kernel.empty()) {
        response.home = program.errors.empty() ? describeVariableHome(program) : VariableHome{};
        response.description.files = program.tree().source().files;
        response.description.kernels = describeKernels(program.tree(), request);
        KernelScales scales;
        for (const clang::FunctionDecl* kernel : kernelsOf(program.tree())) {
            response.weights.push_back(scales.weigh(kernel));
        }
    } else if (program.errors.empty() && request.wantsOutline) {
        response.outline = outlineKernel(program, request);
    } else if (program.errors.empty() && request.wantsSlice) {
        response.slice = sliceKernel(program, request);
    } else if (program.errors.empty()) {
        response.checked = instrumentKernel(program, request);
    } else {
        response.checked = {.failure = "Clang cannot read the source: " + program.errors.front().message,
                            .failureLocation = program.errors.front().location};
    }
    return response;
}

}  // namespace clcheck
