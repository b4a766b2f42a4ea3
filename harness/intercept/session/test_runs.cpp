#include "intercept/session/test_runs.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <chrono>
#include <map>
#include <thread>

#include "core/protocol/encoding.hpp"
#include "core/support/files.hpp"
#include "intercept/session/sighting_files.hpp"

namespace clcheck {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view attachedPrefix = "attached-";

std::vector<fs::path> entriesOf(const fs::path& folder) {
    std::error_code absent;
    return {fs::directory_iterator(folder, absent), {}};
}

void moveFindings(const fs::path& from, const fs::path& to, bool hasProcessEnded) {
    for (const fs::path& file : entriesOf(from)) {
        const fs::path type = file.extension();
        if (type == ".findings" || type == ".host" || type == ".types" || (hasProcessEnded && type == ".last-words")) {
            std::error_code withdrawn;
            fs::rename(file, to / file.filename(), withdrawn);
        }
    }
    moveUnmetExpectations({.folder = from}, {.folder = to});
    moveSightings({.folder = from}, {.folder = to});
}

int openFolder(const fs::path& folder) {
    return open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

/// Its owner is still at work for a moment after the program has crashed, and for ever if that was left running.
void awaitOwnerOf(const fs::path& folder, std::chrono::steady_clock::time_point deadline) {
    const int lock = openFolder(folder);
    while (lock >= 0 && flock(lock, LOCK_SH | LOCK_NB) != 0 && std::chrono::steady_clock::now() < deadline) {
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
    close(lock);
}

void findRunFiles(const fs::path& folder, std::chrono::steady_clock::time_point deadline,
                  std::map<fs::path, fs::path>& filesByName) {
    for (const fs::path& entry : entriesOf(folder)) {
        if (entry.filename().string().starts_with(attachedPrefix)) {
            awaitOwnerOf(entry, deadline);
            findRunFiles(entry, deadline, filesByName);
            moveFindings(entry, folder, true);
        }
    }
    for (const fs::path& file : entriesOf(folder / "runs")) {
        if (file.extension() == ".run") {
            filesByName[file.filename()] = file;
        }
    }
}

std::string nameByTime() {
    return fmt::format("{:020}-{}", std::chrono::steady_clock::now().time_since_epoch().count(), getpid());
}

}  // namespace

AttachedFolder::AttachedFolder(const fs::path& parent)
    : path_(fs::absolute(parent) / (std::string(attachedPrefix) + nameByTime())) {
    fs::create_directories(path_ / "taken");
    lock_ = openFolder(path_);
    flock(lock_, LOCK_EX);
}

fs::path AttachedFolder::takeFindings(bool hasProcessEnded) const {
    fs::path taken = path_ / "taken";
    for (const fs::path& file : entriesOf(taken)) {
        fs::remove_all(file);
    }
    moveFindings(path_, taken, hasProcessEnded);
    return taken;
}

void AttachedFolder::keep(const TestRun& run) const {
    writeFileAtomically(path_ / "runs" / (nameByTime() + ".run"), static_cast<char>(run.telling) + encode(run.run));
}

void AttachedFolder::finish() {
    if (lock_ >= 0) {
        flock(lock_, LOCK_UN);
        close(std::exchange(lock_, -1));
    }
}

std::vector<TestRun> collectTestRuns(const fs::path& folder) {
    std::map<fs::path, fs::path> filesByName;
    findRunFiles(folder, std::chrono::steady_clock::now() + std::chrono::seconds(20), filesByName);
    std::vector<TestRun> runs;
    runs.reserve(filesByName.size());
    for (const auto& [name, file] : filesByName) {
        const std::string bytes = readFile(file);
        runs.push_back({decode<RunResult>(bytes.substr(1)), static_cast<Telling>(bytes.at(0))});
    }
    return runs;
}

}  // namespace clcheck
