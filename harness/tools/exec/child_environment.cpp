#include "tools/exec/child_environment.hpp"

#include <fmt/core.h>

#include <sstream>

#include "core/support/error.hpp"
#include "core/support/files.hpp"
#include "core/support/install_paths.hpp"
#include "tools/exec/loader_substitution.hpp"

namespace clcheck {
namespace {

namespace fs = std::filesystem;

bool supportsLayers(const fs::path& loader) {
    return readFile(loader).find("clInitLayer") != std::string::npos;
}

/// The system's folders come first: it is SDKs, such as CUDA, that bring loaders without layers.
fs::path findLoaderWithLayers() {
    std::istringstream folders("/usr/lib/" CLCHECK_ARCHITECTURE ":/usr/lib64:/usr/lib:/usr/local/lib:" +
                               inheritedVariable("LD_LIBRARY_PATH"));
    for (std::string folder; std::getline(folders, folder, ':');) {
        std::error_code unreadable;
        const fs::path loader = fs::path(folder) / "libOpenCL.so.1";
        if (fs::is_regular_file(loader, unreadable) && supportsLayers(loader)) {
            return fs::absolute(loader);
        }
    }
    return {};
}

/// Lists of libraries are split at spaces and colons, and have no quoting.
std::string listablePath(const fs::path& library, const Session& session) {
    const auto isListable = [](const fs::path& path) { return path.string().find_first_of(" :") == std::string::npos; };
    if (isListable(library)) {
        return library;
    }
    const fs::path link = session.folder / library.filename();
    if (!isListable(link)) {
        throw Error(
            fmt::format("cannot load {} into the program, as its path holds a space or a colon; set TMPDIR to "
                        "a folder without them",
                        library.string()));
    }
    fs::create_symlink(library, link);
    return link;
}

std::string ownLibrary(const char* name, const Session& session) {
    const fs::path library = installPrefix() / "lib" / "clcheck" / name;
    if (!fs::exists(library)) {
        throw Error(fmt::format("the installation is incomplete: {} is missing", library.string()));
    }
    return listablePath(library, session);
}

void appendToList(Environment& variables, const std::string& name, const std::string& item) {
    std::string& list = variables.try_emplace(name, inheritedVariable(name)).first->second;
    list += list.empty() ? item : ":" + item;
}

}  // namespace

fs::path chooseLoader(const std::string& choice) {
    if (choice.empty()) {
        return findLoaderWithLayers();
    }
    if (choice == "own") {
        return {};
    }
    if (!supportsLayers(choice)) {
        throw Error(fmt::format("--loader: {} is not an OpenCL loader that supports layers", choice));
    }
    return fs::absolute(choice);
}

Environment layerVariables(const Session& session, const fs::path& loader, bool mayHookHeap) {
    Environment variables = variablesOf(session);
    const std::string layer = ownLibrary("libclcheck-layer.so", session);
    appendToList(variables, "OPENCL_LAYERS", layer);
    variables["CLCHECK_SESSION_LAYER"] = layer;  // For <clcheck/expect.h>.
    if (mayHookHeap && session.checks.has(Kind::HostMemory)) {
        appendToList(variables, "LD_PRELOAD", ownLibrary("libclcheck-heap.so", session));
    }
    // AddressSanitizer would refuse to start after a preloaded library, although ours pass on all that is its.
    appendToList(variables, "ASAN_OPTIONS", "verify_asan_link_order=0");
    if (!loader.empty()) {
        // A library that is loaded already answers to its soname before any RPATH or search path is looked at.
        appendToList(variables, "LD_PRELOAD",
                     listablePath(loader, session) + ":" + ownLibrary("libclcheck-loader-alias.so", session));
        variables.merge(keepPlatforms(session, loader));
    }
    return variables;
}

}  // namespace clcheck
