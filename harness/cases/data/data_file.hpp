#pragma once

#include <filesystem>

#include "core/data/array.hpp"
#include "core/data/element_layout.hpp"
#include "core/data/shape.hpp"
#include "core/data/unheld_values.hpp"

namespace clcheck {

/// Reads an NPY, PNG, PGM, PPM or raw file as elements of `layout`. `wanted` is the shape that the case gives, if any,
/// and decides how many channels of a picture are meant. Throws Error.
Elements readDataFile(const std::filesystem::path& path, const ElementLayout& layout, const Shape& wanted,
                      UnheldValues* unheld = nullptr);

/// Writes NPY, PNG or raw, by the extension. Throws Error.
void writeDataFile(const std::filesystem::path& path, const Array& array);

}  // namespace clcheck
