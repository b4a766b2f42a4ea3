#include "core/support/mapped_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "core/support/error.hpp"
#include "core/support/write_signals.hpp"

namespace clcheck {

MappedFile::MappedFile(const std::filesystem::path& path, std::size_t size) : memory_(MAP_FAILED), size_(size) {
    const NoWriteSignals quiet;
    const int file = open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    const auto end = static_cast<off_t>(size);
    // On a full disk, a first write to a page without a block would end the program.
    if (file >= 0 && (lseek(file, 0, SEEK_END) >= end || (errno = posix_fallocate(file, 0, end)) == 0)) {
        memory_ = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    }
    const int reason = errno;
    close(file);
    if (memory_ == MAP_FAILED) {
        throw Error(fmt::format("cannot write {}: {}", path.string(), std::strerror(reason)));
    }
}

MappedFile::~MappedFile() {
    munmap(memory_, size_);
}

}  // namespace clcheck
