#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "cases/data/input_file.hpp"
#include "cases/read/case_file.hpp"
#include "cases/read/toml_text.hpp"
#include "core/support/shell_word.hpp"

namespace clcheck {
namespace {

/// A project's folders hold other TOML files too. One that cannot be read counts as a case, so that it is reported.
bool looksLikeCase(const std::filesystem::path& path) {
    try {
        const Node root = parseToml(readTextFile(path), path);
        const auto keys = {"source", "kernel", "global", "args", "variants", "launches"};
        return path.filename() == "case.toml" ||
               std::any_of(keys.begin(), keys.end(), [&](const char* key) { return root.find(key) != nullptr; });
    } catch (const Error&) {
        return true;
    }
}

std::vector<std::filesystem::path> casesUnder(const std::filesystem::path& folder) {
    std::vector<std::filesystem::path> found;
    for (std::filesystem::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
        if (entry->path().filename().string().starts_with('.')) {
            entry.disable_recursion_pending();
        } else if (extensionOf(*entry) == ".toml" && !entry->is_directory() && looksLikeCase(*entry)) {
            found.push_back(*entry);
        }
    }
    if (found.empty()) {
        throw Error(fmt::format("nothing to run: there is no case file under {}", folder.string()));
    }
    std::sort(found.begin(), found.end());
    return found;
}

}  // namespace

bool isKernelSource(const std::filesystem::path& path) {
    const std::string extension = extensionOf(path);
    return (extension == ".cl" || extension == ".ocl" || extension == ".clc") && !std::filesystem::is_directory(path);
}

std::vector<std::filesystem::path> findCaseFiles(const std::vector<std::string>& paths, bool takesKernels) {
    std::vector<std::filesystem::path> files;
    std::set<std::filesystem::path> seen;
    for (const std::filesystem::path path : paths) {
        if (!std::filesystem::exists(path)) {
            throw Error(fmt::format("there is no file or folder {}", path.string()));
        }
        if (isKernelSource(path) && !takesKernels) {
            throw Error(fmt::format("{} is a kernel, not a case; `clcheck init {}` writes one", path.string(),
                                    shellPath(path)));
        }
        for (const auto& file : std::filesystem::is_directory(path) ? casesUnder(path) : std::vector{path}) {
            if (seen.insert(std::filesystem::weakly_canonical(file)).second) {
                files.push_back(file);
            }
        }
    }
    return files;
}

}  // namespace clcheck
