#include "reports/source_paths.hpp"

namespace clcheck {

std::filesystem::path absoluteSourcePath(const RunResult& run, const std::string& file) {
    std::error_code ignored;
    return (std::filesystem::current_path(ignored) / run.sourceDirectory / file).lexically_normal();
}

std::string shownSourcePath(const RunResult& run, const std::string& file) {
    std::error_code ignored;
    const auto path = absoluteSourcePath(run, file);
    if (!std::filesystem::is_regular_file(path, ignored)) {
        return file;
    }
    const std::string relative = path.lexically_relative(std::filesystem::current_path(ignored));
    return relative.empty() || relative.starts_with("../../") ? path.string() : relative;
}

std::filesystem::path repositoryRootOf(const RunResult& run) {
    if (!run.repositoryRoot.empty()) {
        return run.repositoryRoot;
    }
    std::error_code ignored;
    for (auto folder = absoluteSourcePath(run, run.mainSource); folder.has_relative_path();
         folder = folder.parent_path()) {
        if (std::filesystem::exists(folder / ".git", ignored)) {
            return folder;
        }
    }
    return std::filesystem::current_path(ignored);
}

}  // namespace clcheck
