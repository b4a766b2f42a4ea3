#include "compiler/driver_options.hpp"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>

#include "compiler/analysis/kernel_code.hpp"

namespace clcheck {
namespace {

bool usesFloats(const clang::FunctionDecl* function) {
    return anyNode(function->getBody(), [](const clang::Stmt* node) {
        const auto* value = dyn_cast<clang::Expr>(node);
        return value != nullptr && value->getType()->hasFloatingRepresentation();
    });
}

/// These say how a kernel may be launched or queried, and nothing about its arithmetic.
bool describesKernel(const std::string& option) {
    return option == "-cl-kernel-arg-info" || option == "-cl-uniform-work-group-size";
}

std::set<std::string> arithmeticOptions(const CompilerOptions& options) {
    std::set<std::string> found(options.codeGeneration.begin(), options.codeGeneration.end());
    std::erase_if(found, describesKernel);
    return found;
}

}  // namespace

std::string driverOptionsFor(const ParsedProgram& program, const clang::FunctionDecl* kernel) {
    const KernelCode code(kernel);
    const clang::FunctionDecl* deciding = nullptr;
    for (const clang::FunctionDecl* function : code.functions()) {
        if (!usesFloats(function)) {
            continue;
        }
        if (deciding != nullptr) {
            std::vector<std::string> different;
            std::ranges::set_symmetric_difference(arithmeticOptions(program.optionsAt(function)),
                                                  arithmeticOptions(program.optionsAt(deciding)),
                                                  std::back_inserter(different));
            if (!different.empty()) {
                throw Unsupported(
                    fmt::format("`{}` and `{}` compute with floats, and only one was compiled with `{}`",
                                function->getNameAsString(), deciding->getNameAsString(), different.front()),
                    deciding->getLocation());
            }
        }
        deciding = function;
    }
    std::vector<std::string> options = program.optionsAt(deciding == nullptr ? kernel : deciding).codeGeneration;
    std::erase_if(options, describesKernel);
    std::ranges::copy_if(program.optionsAt(kernel).codeGeneration, std::back_inserter(options), describesKernel);
    return fmt::format("{} {} -w", program.languageForDriver(), llvm::join(options, " "));
}

}  // namespace clcheck
