#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/protocol/program.hpp"
#include "intercept/capture/capture_snapshot.hpp"

// How buffers and images become entries of a case.

namespace clcheck::layer {

/// How an argument sees a buffer.
struct MemoryUser {
    std::optional<ElementType> element;
    ByteSpan span;
};

struct MemoryUse {
    std::vector<MemoryUser> users;
    bool isWritten = false;
};

/// What the launch does with one of its snapshot's memories.
MemoryUse useOf(std::size_t memory, const KernelSignature& kernel, const Snapshot& snapshot);

/// The kernels' own type if all users agree on it, else bytes: any other would be found as a reinterpretation.
ElementType commonElementType(const std::vector<MemoryUser>& users);

struct MemoryContents {
    std::vector<std::byte> bytes;
    std::vector<std::byte> written;  ///< 1 or 0 for each byte. Empty when all are written.
};

MemoryContents readMemory(const cl::CommandQueue& queue, const SavedMemory& memory);

/// A buffer or an image of the case, whose data files lie in the case's folder.
class MemoryEntry {
public:
    /// Writes the files. `image` is null for a buffer, and `type` means nothing for an image.
    MemoryEntry(std::filesystem::path folder, std::string name, MemoryContents contents, ElementType type,
                const SavedImage* image = nullptr);

    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] ElementType type() const { return type_; }
    /// Writes a buffer's file again.
    void changeType(ElementType type);

    /// The table that declares it.
    [[nodiscard]] std::string declaration(bool isWritten) const;
    /// The table that passes it, or a part of it, to a parameter.
    [[nodiscard]] std::string alias(ByteSpan span) const;

private:
    void writeContents(std::vector<std::byte> bytes) const;

    std::filesystem::path folder_;
    std::string name_;
    ElementType type_;
    std::size_t size_;
    std::vector<std::size_t> imageShape_;
    std::string furtherKeys_;
    bool isUninitialized_ = false;
};

}  // namespace clcheck::layer
