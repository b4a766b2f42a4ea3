#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/data/region.hpp"
#include "driver/commands/launch.hpp"
#include "engine/recording/recording.hpp"

namespace clcheck::layer {

/// A copy, on the device, of the memory that one or more arguments lie in.
struct SavedMemory {
    std::size_t size = 0;
    cl::Buffer contents;
    cl::Buffer writtenMap;  ///< Null when all is initialised.
    std::optional<ImageFormat> image;
    std::vector<std::size_t> imageShape;  ///< Slowest dimension first.
    cl_mem origin = nullptr;              ///< Only to tell whether two launches use the same; it is not retained.
};

/// The inputs of a launch. Whether they are wanted is known only after the kernel has overwritten them.
struct Snapshot {
    cl::Context context;
    cl::Device device;
    Range range;
    std::vector<SavedMemory> memories;
    std::vector<Binding> bindings;  ///< Their buffers are among `memories`.
};

/// Slowest dimension first, from sides as OpenCL's regions have them.
std::vector<std::size_t> shapeOfImage(cl_mem_object_type type, const Triple& sides);
SamplerSpec specOf(const cl::Sampler& sampler);

/// How much is saved of a buffer whose sub-buffers are the arguments.
enum class SnapshotExtent { UsedPart, Whole };

/// Enqueues the copies behind `waitFor`, and puts the last of them in its place. Waits for nothing.
Snapshot takeSnapshot(const cl::CommandQueue& queue, const std::vector<Argument>& arguments, const Range& range,
                      std::vector<cl::Event>& waitFor, SnapshotExtent extent);

}  // namespace clcheck::layer
