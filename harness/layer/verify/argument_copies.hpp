#pragma once

#include <map>
#include <span>
#include <vector>

#include "device/launch.hpp"
#include "layer/objects/byte_ranges.hpp"
#include "model/program.hpp"

namespace clcheck::layer {

/// Stand-ins for all memory that a launch can write. Arguments that share memory, as sub-buffers or images of one
/// buffer do, share its copy in the same way. Throws cl::Error.
class ArgumentCopies {
public:
    /// The bytes of each copy.
    using Contents = std::vector<std::vector<std::byte>>;

    /// Allocates, and enqueues nothing.
    ArgumentCopies(cl::CommandQueue queue, const KernelSignature& signature, const std::vector<Argument>& originals);

    /// What is only read stays the original.
    [[nodiscard]] const std::vector<Argument>& arguments() const { return arguments_; }
    [[nodiscard]] std::size_t size() const;
    /// Whether the host can write one of the originals while a kernel runs.
    [[nodiscard]] bool isSharedWithHost() const;

    /// Enqueues the copying behind `waitFor`, and returns what a user of the copies has to wait for.
    [[nodiscard]] std::vector<cl::Event> copyOriginals(std::vector<cl::Event> waitFor) const;
    [[nodiscard]] Contents read(const std::vector<cl::Event>& waitFor) const;
    void write(const Contents& contents) const;
    /// The part that an argument reaches. Empty for one that is not written.
    [[nodiscard]] std::span<const std::byte> bytesOf(std::size_t argument, const Contents& contents) const;

private:
    struct Storage {
        cl::Memory original;
        cl::Memory copy;
        bool isImage = false;
        ByteSpan used;  ///< A program may carve its buffers from one large pool.
    };

    [[nodiscard]] cl::Memory counterpartOf(cl_mem memory, const Storage& storage);

    cl::CommandQueue queue_;
    std::vector<Storage> storages_;
    std::vector<cl::Memory> parents_;  ///< Of images, since not every driver keeps them alive.
    std::vector<Argument> arguments_;
    std::map<std::size_t, std::pair<std::size_t, ByteSpan>> writtenParts_;  ///< The storage and span, by argument.
};

}  // namespace clcheck::layer
