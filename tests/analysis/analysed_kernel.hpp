#pragma once

#include "compiler/analysis/kernel_plan.hpp"
#include "compiler/describe_kernels.hpp"
#include "compiler/frontend/parsed_program.hpp"
#include "core/support/error.hpp"

namespace clcheck::test {

/// The analyses of a kernel with a given body. No driver is involved.
class AnalysedKernel {
public:
    explicit AnalysedKernel(const std::string& body, const Specialization& launch = {}, const std::string& helpers = "",
                            const std::string& version = "120")
        : request_{.source = {{.path = "test.cl",
                               .text = helpers +
                                       "\nkernel void run(global int *out, global const int *in, local int *tile, "
                                       "int n, uint count) {\nint lid = get_local_id(0), gid = get_global_id(0);\n" +
                                       body + "\n}\n"}},
                   .device = {.macros = {{.defined = {{"__OPENCL_C_VERSION__", version}, {"__IMAGE_SUPPORT__", "1"}}}}},
                   .specialization = launch},
          program_(request_),
          plan_(program_.tree(), parsedKernel(), request_) {}

    [[nodiscard]] const KernelPlan& plan() const { return plan_; }
    [[nodiscard]] KernelSignature signature() const { return describeKernels(program_.tree(), request_).back(); }

    /// The last expression that is written so, before any implicit conversion.
    [[nodiscard]] const clang::Expr* expression(const std::string& text) const {
        const clang::Expr* found = nullptr;
        plan_.code.forEachNode([&](const clang::Stmt* node) {
            if (isa<clang::Expr>(node) && !isa<clang::ImplicitCastExpr>(node) && plan_.tree.text(node) == text) {
                found = cast<clang::Expr>(node);
            }
        });
        if (found == nullptr) {
            throw Error("the test's kernel has no expression " + text);
        }
        return found;
    }

private:
    [[nodiscard]] const clang::FunctionDecl* parsedKernel() const {
        if (!program_.errors.empty()) {
            throw Error("the test's kernel does not parse: " + program_.errors.front().message);
        }
        return kernelsOf(program_.tree()).back();
    }

    InstrumentRequest request_;
    ParsedProgram program_;
    KernelPlan plan_;
};

}  // namespace clcheck::test
