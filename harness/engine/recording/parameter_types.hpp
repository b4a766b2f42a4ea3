#pragma once

#include "engine/recording/recording.hpp"

// A program's data is bytes until a kernel's parameter says what they are.
namespace clcheck {

/// One without contents, with the parameter's name and type. It is of bytes if that type does not divide the size.
RecordedBuffer bufferLike(const Parameter& parameter, std::size_t byteCount);

/// Gives each value the type of its parameter, and each buffer that of the last that can write it, or else of the
/// first.
void giveParameterTypes(Recording& recording);

}  // namespace clcheck
