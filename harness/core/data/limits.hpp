#pragma once

#include <cstddef>
#include <cstdint>

/// docs/cases.md states each of these.
namespace clcheck::limits {

inline constexpr std::size_t textFileBytes = std::size_t{16} << 20;
inline constexpr std::size_t nesting = 32;
inline constexpr std::size_t entries = 4096;
inline constexpr std::size_t dimensions = 8;
inline constexpr std::size_t bufferBytes = std::size_t{16} << 30;
inline constexpr std::uint64_t workItems = std::uint64_t{1} << 40;

}  // namespace clcheck::limits
