#include "core/support/memory_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "core/support/error.hpp"
#include "core/support/files.hpp"
#include "core/support/write_signals.hpp"

namespace clcheck {
namespace {

/// A host program that has closed a standard stream may still write to its number.
int createAboveStandardStreams() {
    const int lowest = memfd_create("clcheck", MFD_CLOEXEC);
    if (lowest < 0 || lowest > STDERR_FILENO) {
        return lowest;
    }
    const int moved = fcntl(lowest, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    close(lowest);
    return moved;
}

}  // namespace

MemoryFile::MemoryFile(std::string_view contents) : descriptor_(createAboveStandardStreams()) {
    const NoWriteSignals quiet;
    ssize_t count = 0;
    for (std::size_t done = 0; descriptor_ >= 0 && count >= 0 && done < contents.size(); done += count) {
        count = pwrite(descriptor_, &contents[done], contents.size() - done, static_cast<off_t>(done));
    }
    if (descriptor_ < 0 || count < 0) {
        const int reason = errno;
        close(descriptor_);
        throw Error(fmt::format("cannot create a file in memory: {}", std::strerror(reason)));
    }
}

MemoryFile::~MemoryFile() {
    close(descriptor_);
}

std::filesystem::path MemoryFile::path() const {
    return fmt::format("/proc/self/fd/{}", descriptor_);
}

std::string MemoryFile::contents() const {
    return readFile(path());
}

}  // namespace clcheck
