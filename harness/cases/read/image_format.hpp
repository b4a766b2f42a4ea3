#pragma once

#include <cstdint>
#include <string>

#include "cases/read/node.hpp"
#include "cases/read/variant.hpp"

namespace clcheck {

std::uint32_t readChannelOrder(const Node& node);
std::uint32_t readChannelType(const Node& node);
SamplerSpec readSampler(const Node& table);

/// How many sizes the shape of an image type such as "image2d_t" has. Throws Error for a type that cases do not offer.
std::size_t imageRank(const std::string& imageType);

/// Fills in the defaults. Throws Error when the pixel's type, the shape and the format do not fit each other.
ImageFormat chooseImageFormat(const std::string& imageType, const BufferSpec& spec, ElementType pixel,
                              const Shape& shape);

}  // namespace clcheck
