#include "tools/exec/places/source_names.hpp"

#include <unistd.h>

#include <algorithm>
#include <deque>

#include "core/support/cache.hpp"
#include "core/support/files.hpp"
#include "intercept/session/session.hpp"
#include "tools/exec/places/finding_places.hpp"

namespace clcheck {
namespace {

/// The current folder may be someone's whole home.
constexpr int entriesSearchedPerFolder = 5000;

/// A copy of a source in a cache or a capture would pass for its file, and hide where the program embeds it.
bool mayHoldUsersFiles(const std::filesystem::path& folder) {
    const std::string name = folder.filename();
    return !name.starts_with('.') && !name.starts_with("pyopencl-compiler-cache") && !isCacheFolder(folder) &&
           access((folder / captureMark).c_str(), F_OK) != 0;
}

}  // namespace

std::string shortestName(const std::filesystem::path& file) {
    const auto relative = file.lexically_normal().lexically_relative(std::filesystem::current_path());
    return relative.empty() || *relative.begin() == ".." ? file.lexically_normal() : relative;
}

SourceNamer::SourceNamer(const std::vector<std::string>& command) {
    for (const std::string& word : command) {
        addFile(word);
    }
    addFolder(".");
    if (const auto folder = std::filesystem::path(command.front()).parent_path(); !folder.empty()) {
        addFolder(folder);
    }
}

void SourceNamer::addFile(const std::filesystem::path& file) {
    std::error_code failure;
    const auto size = std::filesystem::file_size(file, failure);
    if (!failure && access(file.c_str(), R_OK) == 0) {
        filesBySize_.emplace(size, std::filesystem::absolute(file));
    }
}

void SourceNamer::addFolder(const std::filesystem::path& folder) {
    int entriesLeft = entriesSearchedPerFolder;
    for (std::deque folders{folder}; !folders.empty() && entriesLeft > 0; folders.pop_front()) {
        std::error_code failure;
        std::filesystem::directory_iterator entry(folders.front(), failure);
        for (; entry != end(entry) && entriesLeft > 0; entry.increment(failure), --entriesLeft) {
            if (entry->path().extension() == ".cl") {
                addFile(entry->path());
            } else if (entry->is_directory(failure) && mayHoldUsersFiles(entry->path())) {
                folders.push_back(entry->path());
            }
        }
    }
}

std::optional<std::filesystem::path> SourceNamer::fileWith(const std::string& text) const {
    for (auto [file, end] = filesBySize_.equal_range(text.size()); file != end; ++file) {
        if (readFile(file->second) == text) {
            return file->second;
        }
    }
    return std::nullopt;
}

std::vector<std::filesystem::path> SourceNamer::nearbyFiles() const {
    std::vector<std::filesystem::path> files;
    for (const auto& [size, file] : filesBySize_) {
        files.push_back(file.lexically_normal());
    }
    return files;
}

void SourceNamer::rename(RunResult& run) {
    std::map<std::string, std::string> names;
    std::map<std::string, std::string> sources;
    for (auto& [name, text] : run.sources) {
        std::filesystem::path file = name;
        if (isPlaceholderName(file)) {
            const auto original = fileWith(text);
            file = original ? *original : cacheSourceFile(text).value_or(file.filename());
            if (!original) {
                generated_.insert(shortestName(file));
            }
        }
        names[name] = shortestName(file);
        sources[names[name]] = std::move(text);
    }
    run.sources = std::move(sources);
    run.sourceDirectory = std::filesystem::current_path();
    for (Location* place : sourcePlacesOf(run)) {
        place->file = names.contains(place->file) ? names[place->file] : place->file;
    }
    for (LineCoverage& line : run.coverage) {
        line.file = names.contains(line.file) ? names[line.file] : line.file;
    }
    std::ranges::stable_sort(run.coverage, {}, &LineCoverage::file);
    run.mainSource = names[run.mainSource];
}

}  // namespace clcheck
