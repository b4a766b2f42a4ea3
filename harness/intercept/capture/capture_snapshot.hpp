#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "driver/commands/launch.hpp"
#include "intercept/objects/byte_ranges.hpp"

namespace clcheck::layer {

/// A copy, on the device, of the memory that one or more arguments lie in.
struct SavedMemory {
    std::size_t size = 0;
    cl::Buffer contents;
    cl::Buffer writtenMap;    ///< Null when all is initialised.
    cl_mem origin = nullptr;  ///< Only to tell whether two launches use the same; it is not retained.
};

struct SavedNull {};

struct SavedBuffer {
    std::size_t memory = 0;
    ByteSpan span;
};

struct SavedImage {
    std::size_t memory = 0;
    cl_image_format format{};
    std::vector<std::size_t> shape;  ///< Slowest dimension first.
};

struct SavedSampler {
    bool isNormalized = false;
    cl_addressing_mode addressing = 0;
    cl_filter_mode filter = 0;
};

using SavedArgument = std::variant<ValueArgument, LocalArgument, SavedNull, SavedBuffer, SavedImage, SavedSampler>;

/// The inputs of a launch. Whether they are wanted is known only after the kernel has overwritten them.
struct Snapshot {
    cl::Context context;
    cl::Device device;
    Range range;
    std::vector<SavedMemory> memories;
    std::vector<SavedArgument> arguments;

    /// The memory of a buffer or an image argument.
    [[nodiscard]] std::optional<SavedBuffer> partOf(std::size_t argument) const;
};

/// How much is saved of a buffer whose sub-buffers are the arguments.
enum class SnapshotExtent { UsedPart, Whole };

/// Enqueues the copies behind `waitFor`, and puts the last of them in its place. Waits for nothing.
Snapshot takeSnapshot(const cl::CommandQueue& queue, const std::vector<Argument>& arguments, const Range& range,
                      std::vector<cl::Event>& waitFor, SnapshotExtent extent);

}  // namespace clcheck::layer
