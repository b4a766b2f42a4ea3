#include "tools/cli/init_command.hpp"

#include <fmt/core.h>

#include "core/support/console.hpp"
#include "core/support/error.hpp"
#include "core/support/files.hpp"
#include "tools/cli/case_options.hpp"
#include "tools/run/reproduce_command.hpp"

namespace clcheck {
namespace {

namespace fs = std::filesystem;

struct InitOptions {
    std::string source;
    KernelChoice choice;
    std::string folder;
    bool isPython = false;
};

struct Draft {
    fs::path casePath;
    fs::path referencePath;
    std::string caseText;
    std::string referenceText;
};

/// A link that leads nowhere is taken too.
bool isTaken(const fs::path& path) {
    return fs::exists(fs::symlink_status(path));
}

}  // namespace

int initCommand(Command& command) {
    InitOptions options;
    command.positional("KERNEL.cl", "The OpenCL C source", options.source);
    addKernelOptions(command, options.choice);
    command.option("-o,--output", "DIR", "Write into this folder (default: beside the source)", options.folder);
    command.flag("--python", "Write the reference in Python with NumPy, instead of C++", options.isPython);
    command.footer("Writes NAME.toml and NAME_reference.cpp or .py, and overwrites nothing.");
    command.parse();

    const fs::path folder = options.folder.empty() ? fs::path(options.source).parent_path() : fs::path(options.folder);
    KernelFile file(options.source, options.choice, folder);
    std::vector<Draft> drafts;
    for (auto& [name, request] : file.cases) {
        request.referencePath = name + (options.isPython ? "_reference.py" : "_reference.cpp");
        drafts.push_back({folder / (name + ".toml"), folder / request.referencePath, caseSkeleton(request).text,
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
    if (!file.buildError.empty()) {
        printTo(stdout, "The source does not build yet: {}\n", file.buildError);
    }
    printTo(stdout,
            "\nNext:\n  1. Make the guesses in the case what your program does, and take them out of 'guessed'.\n  2. "
            "clcheck run {0}\n"
            "  3. Fill in the reference, and switch it on in the case.\n  4. clcheck explore {0}\n",
            shellPath(drafts.front().casePath));
    return exitPassed;
}

}  // namespace clcheck
