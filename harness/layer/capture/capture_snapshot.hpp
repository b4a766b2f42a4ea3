#pragma once

#include <string>
#include <variant>
#include <vector>

#include "device/launch.hpp"
#include "layer/objects/byte_ranges.hpp"

namespace clcheck::layer {

/// A copy, on the device, of the memory that one or more arguments lie in.
struct SavedMemory {
    std::size_t size = 0;
    cl::Buffer contents;
    cl::Buffer writtenMap;  ///< Null when all is initialised.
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
};

/// Enqueues the copies behind `waitFor`, and puts the last of them in its place. Waits for nothing.
Snapshot takeSnapshot(const cl::CommandQueue& queue, const std::vector<Argument>& arguments, const Range& range,
                      std::vector<cl::Event>& waitFor);

}  // namespace clcheck::layer
