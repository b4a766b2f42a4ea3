#include "tools/init/kernel_file.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cases/data/input_file.hpp"
#include "core/support/build_options.hpp"
#include "core/support/error.hpp"
#include "core/support/nearest_name.hpp"
#include "driver/probes/describe.hpp"

namespace clcheck {

KernelFile::KernelFile(const std::filesystem::path& source, const KernelChoice& choice,
                       const std::filesystem::path& folder) {
    const ProgramSource program{{source, readTextFile(source), choice.options}};
    const ProgramDescription description = describeProgram(program);
    if (!description.buildErrors.empty()) {
        const Finding& error = description.buildErrors.front();
        buildError = error.location.line == 0
                         ? error.message
                         : fmt::format("{}:{}: {}", error.location.file, error.location.line, error.message);
    }
    if (description.kernels.empty()) {
        throw Error((buildError.empty() ? source.string() + " holds no kernel" : buildError) +
                    "; if it needs macros, give them with --options");
    }
    const auto fromCase = [&](const std::filesystem::path& path) {
        return (std::filesystem::weakly_canonical(std::filesystem::absolute(path).parent_path()) / path.filename())
            .lexically_proximate(std::filesystem::weakly_canonical(std::filesystem::current_path() / folder));
    };
    const std::string options = replaceIncludeFolders(
        choice.options, [&](const std::filesystem::path& path) { return path.is_absolute() ? path : fromCase(path); });
    std::vector<std::string> names;
    for (const KernelSignature& kernel : description.kernels) {
        names.push_back(kernel.name);
        if (choice.kernel.empty() || kernel.name == choice.kernel) {
            cases.emplace_back(description.kernels.size() == 1 ? source.stem().string() : kernel.name,
                               SkeletonRequest{kernel, outlineKernel(program, kernel), program.front().text,
                                               fromCase(source), "", options});
        }
    }
    if (cases.empty()) {
        throw Error(fmt::format("{} has no kernel '{}'; {}", source.string(), choice.kernel,
                                suggestName(choice.kernel, names)));
    }
}

}  // namespace clcheck
