#pragma once

#include "intercept/launch/launch.hpp"

// The parts of a launch that concern shared virtual memory and the program's variables.
namespace clcheck::layer {

/// Gives the launch its program's variables. Its `handle` becomes that of a plain kernel which uses the same ones.
void attachProgramState(Launch& launch);
/// From now on the program may reach its variables past the layer, so they must stay in its own builds.
void leaveVariablesWhereTheyAre();

/// Whether the program may change variables of the kernel in ways that no analysis of its source shows.
bool hasUnseenVariables(const Launch& launch);

/// For a pointer that was set as shared memory. Empty when the extent of what it points into is not known.
std::optional<BufferArgument> bindSharedPointer(const void* pointer, host::PointerSetter setter,
                                                const KernelSignature& kernel);

/// What the kernel reaches beyond its arguments.
std::vector<AddressedMemory> memoryReachedBy(const Launch& launch);

struct BufferViews {
    std::vector<Argument> arguments;
    std::string obstacle;  ///< Why there are none.
};

/// Only buffers are captured, so this puts a buffer over each block among the arguments. Throws cl::Error.
BufferViews viewAsBuffers(const Launch& launch, const std::vector<Argument>& arguments);

}  // namespace clcheck::layer
