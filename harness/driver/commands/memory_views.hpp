#pragma once

#include "core/protocol/program.hpp"
#include "driver/commands/launch.hpp"

// Sub-buffers, and images that are made from a buffer or an image, are views of another object's memory.
namespace clcheck {

/// Null for an argument that is neither a buffer nor an image.
cl_mem memoryOf(const Argument& argument);
/// Null for an object that owns its memory.
cl_mem parentOf(cl_mem memory);
/// The object that owns the memory.
cl_mem rootOf(cl_mem memory);

/// Width, height and depth or layers, as commands on the whole image take them.
std::array<std::size_t, 3> wholeRegionOf(cl_mem image);

/// Whether the kernel can both read and write memory that it reaches through an image.
bool updatesImageMemory(const KernelSignature& signature, const std::vector<Argument>& arguments);

}  // namespace clcheck
