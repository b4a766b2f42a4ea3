#pragma once

#include <cstddef>
#include <span>
#include <string>

namespace clcheck {

/// A file in memory that outlives the child process which writes it. Throws Error.
class SharedFile {
public:
    /// What is written past a `capacity` other than 0 is lost, so a kernel that prints without end cannot fill the
    /// memory.
    explicit SharedFile(std::size_t capacity = 0);
    ~SharedFile();
    SharedFile(const SharedFile&) = delete;
    SharedFile& operator=(const SharedFile&) = delete;

    [[nodiscard]] int descriptor() const { return descriptor_; }
    /// What was written, with a remark if the capacity was reached.
    [[nodiscard]] std::string text() const;
    void append(std::span<const std::byte> bytes) const;
    void clear() const;
    void readAt(std::size_t offset, std::span<std::byte> bytes) const;

private:
    int descriptor_;
    std::size_t capacity_;
};

/// Throws Error.
void writeAll(int descriptor, std::span<const std::byte> bytes);

}  // namespace clcheck
