#include "tools/client/session_client.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <link.h>
#include <spawn.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "core/support/error.hpp"
#include "core/support/install_paths.hpp"
#include "intercept/heap/heap_hook.hpp"

namespace clcheck {
namespace {

/// Every driver exports this function. So do loaders, which are told by their names.
bool isDriver(const std::string& library) {
    if (library.empty() || std::filesystem::path(library).filename().string().starts_with("libOpenCL")) {
        return false;
    }
    void* handle = dlopen(library.c_str(), RTLD_LAZY | RTLD_NOLOAD);
    if (handle == nullptr) {
        return false;
    }
    Dl_info owner{};
    const void* function = dlsym(handle, "clGetExtensionFunctionAddress");
    const bool isOwn = function != nullptr && dladdr(function, &owner) != 0 && library == owner.dli_fname;
    dlclose(handle);
    return isOwn;
}

/// A loader takes in its drivers and its layers at the first call, and never again.
bool isOpenClInUse() {
    std::vector<std::string> libraries;
    dl_iterate_phdr(
        [](dl_phdr_info* library, std::size_t, void* names) {
            static_cast<std::vector<std::string>*>(names)->emplace_back(library->dlpi_name);
            return 0;
        },
        &libraries);
    return std::ranges::any_of(libraries, isDriver);
}

/// Gives the socket to it. It has a session of its own, so that Ctrl-C leaves it to tell what was found.
int startServer(std::vector<std::string> arguments) {
    if (isOpenClInUse()) {
        throw Error(
            "it is too late to check this process, because it has used OpenCL already; start clcheck before the first "
            "OpenCL call, or run the program under 'clcheck exec'");
    }
    if (dlsym(RTLD_DEFAULT, heap::hookSymbol) != nullptr) {
        arguments.insert(arguments.begin(), "--has-heap-hook");
    }
    arguments.insert(arguments.begin(), {installPrefix() / "bin" / "clcheck", "attach"});
    std::vector<char*> words(arguments.size() + 1);
    std::ranges::transform(arguments, words.begin(), [](std::string& word) { return word.data(); });
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
        throw Error(fmt::format("cannot start {}: {}", arguments.front(), std::strerror(errno)));
    }
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
    const int failure = posix_spawn(nullptr, words.front(), &actions, &attributes, words.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    if (failure != 0) {
        close(ends[0]);
        throw Error(fmt::format("cannot start {}: {}", arguments.front(), std::strerror(failure)));
    }
    return ends[0];
}

/// The layer's findings are files, which the server takes away.
bool hasFiles(const std::filesystem::path& folder) {
    std::error_code absent;
    return std::ranges::any_of(std::filesystem::directory_iterator(folder, absent),
                               [&](const auto& entry) { return entry.is_regular_file(absent); });
}

/// Whether the layer is at work in this process.
bool tellLayer(const std::string& layer, const char* function) {
    void* handle = dlopen(layer.c_str(), RTLD_LAZY | RTLD_NOLOAD);
    const auto tell = handle == nullptr ? nullptr : reinterpret_cast<bool (*)()>(dlsym(handle, function));
    return tell != nullptr && tell();
}

}  // namespace

SessionClient::SessionClient(const std::vector<std::string>& arguments) : server_(startServer(arguments)) {
    const nlohmann::json greeting = receive();
    variables_ = greeting.at("variables");
    for (const auto& [name, value] : variables_.items()) {
        setenv(name.c_str(), value.get<std::string>().c_str(), 1);
    }
    const std::string loader = greeting.at("loader");
    if (!loader.empty() && dlopen(loader.c_str(), RTLD_NOW | RTLD_GLOBAL) == nullptr) {
        throw Error(dlerror());
    }
    findingFolders_ = greeting.at("finding_folders");
    const char* layer = std::getenv("CLCHECK_SESSION_LAYER");
    layer_ = layer == nullptr ? "" : layer;
}

nlohmann::json SessionClient::ask(const nlohmann::json& request) {
    const bool isEnd = request.at("request") == "end";
    const bool isWatched = request.value("is_passing", false) ||
                           tellLayer(layer_, isEnd ? "clcheck_layer_end_tests" : "clcheck_layer_end_test");
    const std::lock_guard lock(mutex_);
    if (!isEnd && !request.contains("next") && std::ranges::none_of(findingFolders_, hasFiles)) {
        return {{"findings", nlohmann::json::array()}, {"text", ""}, {"fails", false}};
    }
    nlohmann::json sent = request;
    sent["is_bypassed"] = isEnd && !isWatched && isOpenClInUse();
    server_.send(sent);
    return receive();
}

nlohmann::json SessionClient::receive() const {
    const auto answer = server_.receive();
    if (!answer || answer->contains("error")) {
        throw Error(answer ? answer->at("error").get<std::string>() : "clcheck's own process has ended unexpectedly");
    }
    return *answer;
}

}  // namespace clcheck
