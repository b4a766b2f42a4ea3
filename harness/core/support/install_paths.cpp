#include "core/support/install_paths.hpp"

#include <dlfcn.h>
#include <fmt/core.h>
#include <link.h>

#include "core/support/error.hpp"

namespace clcheck {
namespace {

std::filesystem::path ownModule() {
    static const char marker = 0;
    Dl_info info{};
    link_map* module = nullptr;
    dladdr1(&marker, &info, reinterpret_cast<void**>(&module), RTLD_DL_LINKMAP);
    // The main program is the module without a name.
    const bool isLibrary = module != nullptr && module->l_name[0] != '\0';
    return std::filesystem::canonical(isLibrary ? module->l_name : "/proc/self/exe");
}

std::filesystem::path findPrefix() {
    const auto module = ownModule();
    for (auto folder = module.parent_path(); folder.has_relative_path(); folder = folder.parent_path()) {
        if (std::filesystem::is_directory(folder / "lib" / "clcheck")) {
            return folder;
        }
    }
    throw Error(fmt::format("the installation is incomplete: no folder above {} holds lib/clcheck", module.string()));
}

}  // namespace

std::filesystem::path installPrefix() {
    static const auto prefix = findPrefix();
    return prefix;
}

}  // namespace clcheck
