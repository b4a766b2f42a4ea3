#include "tools/cli/init_command.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cases/data/input_file.hpp"
#include "core/support/console.hpp"
#include "core/support/error.hpp"
#include "core/support/files.hpp"
#include "core/support/nearest_name.hpp"
#include "driver/probes/describe.hpp"
#include "tools/init/skeleton.hpp"
#include "tools/run/reproduce_command.hpp"

namespace clcheck {
namespace {

namespace fs = std::filesystem;

struct InitOptions {
    std::string source;
    std::string kernel;
    std::string options;
    std::string folder;
    bool isPython = false;
};

struct Draft {
    fs::path casePath;
    fs::path referencePath;
    std::string caseText;
    std::string referenceText;
};

std::string describeBuildError(const Finding& error) {
    return fmt::format("{}:{}: {}", error.location.file, error.location.line, error.message);
}

std::vector<KernelSignature> kernelsToDraft(const ProgramDescription& program, const InitOptions& options) {
    if (program.kernels.empty()) {
        throw Error(program.buildErrors.empty() ? options.source + " holds no kernel"
                                                : describeBuildError(program.buildErrors.front()) +
                                                      "; if it needs macros, give them with --options");
    }
    std::vector<std::string> names;
    for (const auto& kernel : program.kernels) {
        if (kernel.name == options.kernel) {
            return {kernel};
        }
        names.push_back(kernel.name);
    }
    if (!options.kernel.empty()) {
        throw Error(fmt::format("{} has no kernel '{}'; {}", options.source, options.kernel,
                                suggestName(options.kernel, names)));
    }
    return program.kernels;
}

/// A link that leads nowhere is taken too.
bool isTaken(const fs::path& path) {
    return fs::exists(fs::symlink_status(path));
}

}  // namespace

int initCommand(Command& command) {
    InitOptions options;
    command.positional("KERNEL.cl", "The OpenCL C source", options.source);
    command.option("--kernel", "NAME", "Only this kernel (default: a case for each)", options.kernel);
    command.option("--options", "TEXT", "Build options that the source needs, such as \"-DTILE=16\"", options.options);
    command.option("-o,--output", "DIR", "Write into this folder (default: beside the source)", options.folder);
    command.flag("--python", "Write the reference in Python with NumPy, instead of C++", options.isPython);
    command.footer("Writes NAME.toml and NAME_reference.cpp or .py, and overwrites nothing.");
    command.parse();

    const std::string text = readTextFile(options.source);
    const ProgramDescription program = describeProgram({{options.source, text, options.options}});
    const fs::path source = options.source;
    const fs::path folder = options.folder.empty() ? source.parent_path() : fs::path(options.folder);
    const fs::path sourceFromCase =
        options.folder.empty() ? source.filename() : fs::proximate(fs::absolute(source), fs::absolute(folder));
    std::vector<Draft> drafts;
    for (const auto& kernel : kernelsToDraft(program, options)) {
        const std::string name = program.kernels.size() == 1 ? source.stem().string() : kernel.name;
        const SkeletonRequest request{kernel, text, sourceFromCase,
                                      name + (options.isPython ? "_reference.py" : "_reference.cpp"), options.options};
        drafts.push_back({folder / (name + ".toml"), folder / request.referencePath, caseSkeleton(request),
                          options.isPython ? pythonReferenceSkeleton(request) : referenceSkeleton(request)});
        if (isTaken(drafts.back().casePath)) {
            throw Error(fmt::format("{} exists already, so nothing was written; move it away, or use --output",
                                    drafts.back().casePath.string()));
        }
    }
    for (const auto& draft : drafts) {
        writeFileAtomically(draft.casePath, draft.caseText);
        const bool hasReference = isTaken(draft.referencePath);
        if (!hasReference) {
            writeFileAtomically(draft.referencePath, draft.referenceText);
        }
        printTo(stdout, "Wrote {} and {}{}.\n", draft.casePath.string(), hasReference ? "kept " : "",
                draft.referencePath.string());
    }
    if (!program.buildErrors.empty()) {
        printTo(stdout, "The source does not build yet: {}\n", describeBuildError(program.buildErrors.front()));
    }
    printTo(stdout,
            "\nNext:\n  1. Make the sizes and roles in the case those of your program.\n  2. clcheck run {0}\n"
            "  3. Fill in the reference, and switch it on in the case.\n  4. clcheck explore {0}\n",
            shellPath(drafts.front().casePath));
    return exitPassed;
}

}  // namespace clcheck
