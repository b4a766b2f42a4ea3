#pragma once

#include <cstddef>
#include <filesystem>

namespace clcheck {

/// A file as shared memory. What is stored in it outlives a crash, and needs neither a system call nor more disk space.
class MappedFile {
public:
    /// A file that does not exist is made, and holds zeros. Throws Error.
    MappedFile(const std::filesystem::path& path, std::size_t size);
    ~MappedFile();
    MappedFile(const MappedFile&) = delete;
    MappedFile& operator=(const MappedFile&) = delete;

    template <typename Contents>
    [[nodiscard]] Contents* as() const {
        return static_cast<Contents*>(memory_);
    }

private:
    void* memory_;
    std::size_t size_;
};

}  // namespace clcheck
