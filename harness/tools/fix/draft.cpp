#include "tools/fix/draft.hpp"

#include <algorithm>
#include <set>

namespace clcheck::fix {
namespace {

/// An absolute `-I` would lead out of the tree, to the unchanged headers.
std::string withIncludesIn(const std::filesystem::path& tree, std::string options) {
    for (std::size_t at = options.find("-I"); at != std::string::npos; at = options.find("-I", at + 2)) {
        const std::size_t start = std::min(options.find_first_not_of(" \"", at + 2), options.size());
        const std::string folder = options.substr(start, options.find_first_of(" \"", start) - start);
        if (std::error_code ignored;
            folder.starts_with('/') && std::filesystem::exists(tree.string() + folder, ignored)) {
            options.insert(start, tree.string());
        }
    }
    return options;
}

}  // namespace

Draft::Draft(const Subject& subject, const Files& patched)
    : subject_(subject),
      file_(patched.contains(subject.caseName()) ? CaseFile(subject.file.path(), patched.at(subject.caseName()))
                                                 : subject.file) {
    if (patched.size() == patched.count(subject.caseName())) {
        return;
    }
    const std::filesystem::path caseFolder = variant(subject.given).directory;
    tree_ = std::make_unique<TemporaryDirectory>();
    const auto inTree = [&](const std::filesystem::path& path) { return tree_->path() / path.relative_path(); };
    std::set<std::filesystem::path> folders;
    const auto addFolders = [&](std::filesystem::path folder) {
        std::filesystem::create_directories(inTree(folder));
        while (folders.insert(folder).second) {
            folder = folder.parent_path();
        }
    };
    addFolders(caseFolder);
    std::vector<std::filesystem::path> changed;
    for (const auto& [name, text] : patched) {
        const std::filesystem::path path = changed.emplace_back((caseFolder / name).lexically_normal());
        addFolders(path.parent_path());
        addFolders(std::filesystem::weakly_canonical(path).parent_path());
        writeFileAtomically(inTree(path), text);
    }
    // The links come last, so that nothing is ever written through one.
    for (const std::filesystem::path& folder : folders) {
        std::error_code ignored;
        for (const auto& entry : std::filesystem::directory_iterator(folder, ignored)) {
            // Another name of a changed file must show the change too.
            const auto same = std::ranges::find_if(changed, [&](const std::filesystem::path& path) {
                return std::filesystem::equivalent(path, entry.path(), ignored);
            });
            std::filesystem::create_symlink(same == changed.end() ? entry.path() : inTree(*same), inTree(entry.path()),
                                            ignored);
        }
    }
}

Variant Draft::variant(const VariantId& id, const Overrides& input) const {
    Variant variant = file_.instantiate(id, input);
    for (LaunchSpec& launch : variant.launches) {
        for (std::string& source : launch.sources) {
            const std::filesystem::path path = source;
            source = path.is_absolute() ? path.lexically_relative(variant.directory).string() : source;
        }
    }
    if (tree_) {
        for (LaunchSpec& launch : variant.launches) {
            launch.options = withIncludesIn(tree_->path(), launch.options);
        }
        variant.directory = tree_->path() / variant.directory.relative_path();
    }
    return variant;
}

}  // namespace clcheck::fix
