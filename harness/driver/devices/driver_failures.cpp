#include "driver/devices/driver_failures.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <optional>
#include <vector>

#include "driver/devices/opencl.hpp"

namespace clcheck {
namespace {

namespace fs = std::filesystem;

struct DriverFailure {
    std::string reason;
    std::string help;
};

std::string variableOr(const char* name, const std::string& usual) {
    const char* value = std::getenv(name);
    return value == nullptr || *value == '\0' ? usual : value;
}

/// OCL_ICD_VENDORS names a folder, one .icd file or one library.
std::vector<fs::path> installedEntries() {
    const fs::path usual = variableOr("OPENCL_VENDOR_PATH", "/etc/OpenCL/vendors");
    const fs::path chosen = variableOr("OCL_ICD_VENDORS", usual);
    std::error_code ignored;
    if (!fs::is_directory(chosen, ignored)) {
        if (chosen == usual) {
            return {};
        }
        return {fs::exists(usual / chosen, ignored) ? usual / chosen : chosen};
    }
    std::vector<fs::path> entries;
    std::copy_if(fs::directory_iterator(chosen, ignored), {}, std::back_inserter(entries),
                 [](const fs::path& entry) { return entry.extension() == ".icd"; });
    std::ranges::sort(entries);
    return entries;
}

/// A process has only one C++ library, and this one's is older than a driver from elsewhere may need.
std::string helpWithCppLibrary(const fs::path& driver) {
    std::error_code ignored;
    for (fs::path folder = driver.parent_path(); folder.has_relative_path(); folder = folder.parent_path()) {
        if (const fs::path own = folder / "libstdc++.so.6"; fs::exists(own, ignored)) {
            return "it needs its own, newer C++ library: set LD_PRELOAD=" + own.string();
        }
    }
    return "it needs a newer C++ library: name one in LD_PRELOAD";
}

DriverFailure explainRefusedLibrary(const std::string& library, const std::string& error) {
    if (library.starts_with("\xEF\xBB\xBF") || library.find_last_not_of(" \t\r\n") + 1 != library.size()) {
        return {.reason =
                    "it does not load, since the loader takes the file's byte order mark, carriage return or "
                    "blanks for a part of the library's name",
                .help = "save the file with nothing but that name in it"};
    }
    const bool needsNewerCpp =
        error.find("GLIBCXX_") != std::string::npos || error.find("CXXABI_") != std::string::npos;
    return {.reason = "it does not load: " + error, .help = needsNewerCpp ? helpWithCppLibrary(library) : ""};
}

std::optional<DriverFailure> tryLibrary(const std::string& library) {
    // Drivers do not survive being unloaded.
    void* handle = dlopen(library.c_str(), RTLD_LAZY | RTLD_LOCAL);
    if (handle == nullptr) {
        return explainRefusedLibrary(library, dlerror());
    }
    const auto lookUp = reinterpret_cast<void* (*)(const char*)>(dlsym(handle, "clGetExtensionFunctionAddress"));
    const auto listPlatforms =
        reinterpret_cast<clIcdGetPlatformIDsKHR_fn>(lookUp == nullptr ? nullptr : lookUp("clIcdGetPlatformIDsKHR"));
    if (listPlatforms == nullptr) {
        return DriverFailure{.reason = library + " is no OpenCL driver: it lacks clIcdGetPlatformIDsKHR"};
    }
    cl_uint count = 0;
    if (const cl_int status = listPlatforms(0, nullptr, &count); status != CL_SUCCESS || count == 0) {
        return DriverFailure{.reason = fmt::format("{} loads, but offers no platform (status {})", library, status),
                             .help = "its hardware, or the kernel's driver for that, may be missing"};
    }
    std::vector<cl_platform_id> platforms(count);
    listPlatforms(count, platforms.data(), nullptr);
    const auto hasDevice = [](cl_platform_id platform) {
        cl_uint devices = 0;
        return clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &devices) == CL_SUCCESS && devices != 0;
    };
    if (std::ranges::any_of(platforms, hasDevice)) {
        return std::nullopt;
    }
    const bool isRusticl = library.find("Rusticl") != std::string::npos;
    return DriverFailure{.reason = library + " loads, but finds no device",
                         .help = isRusticl ? "name one in RUSTICL_ENABLE, such as llvmpipe for the CPU" : ""};
}

std::optional<DriverFailure> tryEntry(const fs::path& entry) {
    if (entry.extension() != ".icd") {
        return tryLibrary(entry);
    }
    std::error_code ignored;
    std::ifstream file(fs::is_directory(entry, ignored) ? fs::path() : entry);
    std::string library(std::istreambuf_iterator<char>(file), {});
    if (library.ends_with('\n')) {
        library.pop_back();
    }
    if (library.empty()) {
        return DriverFailure{.reason = file.is_open() ? "the file names no library" : "the file cannot be read"};
    }
    return tryLibrary(library);
}

}  // namespace

std::string describeDriverFailures() {
    std::string text;
    for (const fs::path& entry : installedEntries()) {
        if (const auto failure = tryEntry(entry)) {
            text += fmt::format("\nthe driver of {} is not available: {}", entry.string(), failure->reason);
            text += failure->help.empty() ? "" : "\n   help: " + failure->help;
        }
    }
    return text;
}

}  // namespace clcheck
