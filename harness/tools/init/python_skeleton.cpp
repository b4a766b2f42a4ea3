#include <fmt/core.h>

#include <algorithm>

#include "tools/init/skeleton.hpp"

namespace clcheck {
namespace {

/// C allows names that Python or the skeleton itself needs.
std::string pythonName(std::string name) {
    constexpr std::string_view taken =
        " False None True and args as assert async await class def del elif except finally from global import in is "
        "lambda nonlocal not np or pass raise try with yield ";
    std::ranges::replace(name, '$', '_');
    return taken.find(" " + name + " ") == std::string_view::npos ? name : name + "_";
}

}  // namespace

std::string pythonReferenceSkeleton(const SkeletonRequest& request) {
    std::string declarations;
    std::string assignments;
    for (const Parameter& parameter : request.kernel.parameters) {
        const bool isValue = parameter.kind == ParameterKind::Value;
        if (!isValue && parameter.kind != ParameterKind::Buffer && parameter.kind != ParameterKind::Image) {
            continue;
        }
        const Role role = isValue ? Role::In : guessRole(parameter);
        const char* bufferGetter = role == Role::In ? "input" : (role == Role::Out ? "output" : "inout");
        declarations += fmt::format("    {} = args.{}(\"{}\")\n", pythonName(parameter.name),
                                    isValue ? "scalar" : bufferGetter, parameter.name);
        assignments += role == Role::In ? "" : fmt::format("    # {}[...] = ...\n", pythonName(parameter.name));
    }
    return fmt::format(
        "# What `{}` should compute, with NumPy. Write it from the task, not from the kernel.\n"
        "import numpy as np\n\n\ndef reference(args):\n{}\n"
        "    # Views are arrays of the buffer's shape and type. args.param(\"NAME\") is a param.\n"
        "    # Keep the [...] when you assign to an output, or only the variable changes.\n{}",
        request.kernel.name, declarations.empty() ? "    pass\n" : declarations, assignments);
}

}  // namespace clcheck
