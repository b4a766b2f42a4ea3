#include "tools/exec/loader_substitution.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <sstream>

#include "core/process/worker.hpp"
#include "core/support/files.hpp"
#include "driver/devices/opencl.hpp"

namespace clcheck {
namespace {

namespace fs = std::filesystem;

/// A worker asks, since no later worker could use a driver that this process has loaded.
std::string usualPlatformNames() {
    Worker worker([](const Channel& channel) {
        std::vector<cl::Platform> platforms;
        cl::Platform::get(&platforms);
        for (const cl::Platform& platform : platforms) {
            channel.send(MessageType::Result, platform.getInfo<CL_PLATFORM_NAME>());
        }
    });
    std::string names;
    while (!worker.isSilent()) {
        for (const Message& message : worker.receive(std::chrono::seconds(1))) {
            names += message.type == MessageType::Result ? message.payload + "\n" : "";
        }
    }
    return names;
}

/// CUDA's and Khronos's loaders also take drivers from OCL_ICD_FILENAMES. ocl-icd reads only a folder.
fs::path listDriversInFolder(const Session& session, const std::string& libraries) {
    fs::path folder = session.folder / "vendors";
    fs::create_directory(folder);
    std::istringstream list(libraries);
    int count = 0;
    for (std::string library; std::getline(list, library, ':');) {
        writeFileAtomically(folder / fmt::format("clcheck-{}.icd", ++count), library + "\n");
    }
    const std::string vendors = inheritedVariable("OCL_ICD_VENDORS");
    std::error_code absent;
    for (const auto& entry : fs::directory_iterator(vendors.empty() ? "/etc/OpenCL/vendors" : vendors, absent)) {
        fs::create_symlink(fs::absolute(entry.path()), folder / entry.path().filename());
    }
    return folder;
}

}  // namespace

bool isUsualLoader(const fs::path& loader) {
    Dl_info library{};
    std::error_code unreadable;
    return dladdr(dlsym(RTLD_NEXT, "clGetPlatformIDs"), &library) != 0 &&
           fs::equivalent(library.dli_fname, loader, unreadable);
}

Environment keepPlatforms(const Session& session, const fs::path& loader) {
    Environment variables;
    const std::string libraries = inheritedVariable("OCL_ICD_FILENAMES");
    if (!isUsualLoader(loader)) {
        variables[platformOrderVariable] = usualPlatformNames();
    }
    if (!libraries.empty() && readFile(loader).find("OCL_ICD_FILENAMES") == std::string::npos) {
        variables["OCL_ICD_VENDORS"] = listDriversInFolder(session, libraries);
    }
    return variables;
}

}  // namespace clcheck
