#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <variant>
#include <vector>

#include "core/data/element_type.hpp"
#include "core/protocol/range.hpp"
#include "driver/commands/addressed_memory.hpp"
#include "driver/devices/opencl.hpp"

namespace clcheck {

struct ValueArgument {
    std::vector<std::byte> bytes;
};

struct LocalArgument {
    std::size_t size = 0;
};

struct BufferArgument {
    cl::Buffer buffer;  ///< May be null, a sub-buffer, or bound to another argument too.
    /// One byte per byte of the buffer (of its parent, for a sub-buffer): 1 where something wrote, 0 where
    /// nothing did, and more where a kernel stored a copy of an unwritten value. The launch reads and updates it. Null
    /// when all of the buffer is initialised.
    cl::Buffer writtenMap;
    std::optional<ElementType> hostType;
    std::optional<AddressedMemory> addressed;  ///< In place of the buffer.
    /// If not null, the kernel gets this. It is at least as large, and `buffer` still gives the size and the overlaps.
    cl::Buffer standIn;
};

struct ImageArgument {
    cl::Memory image;
    cl::Buffer writtenMap;  ///< As that of a buffer, with one byte for each pixel, x fastest.

    [[nodiscard]] std::size_t width() const;
    [[nodiscard]] cl_channel_type channelType() const;
    /// Its pixels along each coordinate, layers included; 1 where it has no such coordinate.
    [[nodiscard]] std::array<std::size_t, 3> extent() const;
    [[nodiscard]] std::size_t pixels() const;
};

struct SamplerArgument {
    cl::Sampler sampler;
};

using Argument = std::variant<ValueArgument, LocalArgument, BufferArgument, ImageArgument, SamplerArgument>;

/// Null for any other argument.
const AddressedMemory* addressedIn(const Argument& argument);

/// A null buffer for an argument that has none.
const cl::Buffer& writtenMapOf(const Argument& argument);
/// It leaves an argument alone that is no buffer or image.
void setWrittenMap(Argument& argument, const cl::Buffer& map);

void setArguments(cl::Kernel& kernel, const std::vector<Argument>& arguments);
cl::Event enqueueRange(const cl::CommandQueue& queue, const cl::Kernel& kernel, const Range& range,
                       const std::vector<cl::Event>& waitFor);

/// Sets the arguments and enqueues the kernel as it is. Throws cl::Error.
cl::Event enqueuePlain(const cl::CommandQueue& queue, cl::Kernel& kernel, const std::vector<Argument>& arguments,
                       const Range& range, const std::vector<cl::Event>& waitFor = {});

}  // namespace clcheck
