#include "core/process/shared_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "core/support/error.hpp"

namespace clcheck {
namespace {

[[noreturn]] void failInTransfer() {
    throw Error(fmt::format("cannot pass data between processes: {}", std::strerror(errno)));
}

}  // namespace

SharedFile::SharedFile(std::size_t capacity)
    : descriptor_(memfd_create("clcheck", MFD_CLOEXEC | MFD_ALLOW_SEALING)), capacity_(capacity) {
    if (descriptor_ < 0) {
        failInTransfer();
    }
    // A write that would cross the end can fail as a whole, so the end lies well past what is shown.
    constexpr std::size_t slack = 8 << 20;
    if (capacity != 0 && ftruncate(descriptor_, static_cast<off_t>(capacity + slack)) == 0) {
        fcntl(descriptor_, F_ADD_SEALS, F_SEAL_GROW);
    }
}

SharedFile::~SharedFile() {
    close(descriptor_);
}

std::string SharedFile::text() const {
    // The writer shares our position in the file.
    const auto written = static_cast<std::size_t>(lseek(descriptor_, 0, SEEK_CUR));
    std::string text(capacity_ == 0 ? written : std::min(written, capacity_), '\0');
    readAt(0, std::as_writable_bytes(std::span(text)));
    if (text.size() < written) {
        text += fmt::format("\n(output past {} KiB is left out)\n", capacity_ >> 10);
    }
    return text;
}

void SharedFile::append(std::span<const std::byte> bytes) const {
    writeAll(descriptor_, bytes);
}

void SharedFile::clear() const {
    lseek(descriptor_, 0, SEEK_SET);
}

void SharedFile::readAt(std::size_t offset, std::span<std::byte> bytes) const {
    while (!bytes.empty()) {
        const ssize_t count = pread(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
        if (count <= 0) {
            failInTransfer();
        }
        bytes = bytes.subspan(count);
        offset += count;
    }
}

void writeAll(int descriptor, std::span<const std::byte> bytes) {
    while (!bytes.empty()) {
        const ssize_t count = TEMP_FAILURE_RETRY(write(descriptor, bytes.data(), bytes.size()));
        if (count < 0) {
            failInTransfer();
        }
        bytes = bytes.subspan(count);
    }
}

}  // namespace clcheck
