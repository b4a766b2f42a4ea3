#pragma once

#include <string>

namespace clcheck::init {

/// What a scalar's name suggests. It only settles what the kernel's use of it leaves open.
enum class SizeName { None, Width, Height, Depth, Count, Pitch, Radius, Window, Channels, Base };

SizeName classifyName(std::string name);

}  // namespace clcheck::init
