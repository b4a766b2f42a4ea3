#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cases/read/image_format.hpp"
#include "cases/read/variant.hpp"
#include "core/data/array.hpp"
#include "core/data/element_layout.hpp"

namespace clcheck {

/// A buffer or an image as the host has it before the launch.
struct HostBuffer {
    std::string name;
    Role role = Role::In;
    ElementLayout element;
    /// With the pitch as the last size. Structs are uchar, with their size as one more dimension.
    /// It has no bytes when the buffer starts as zeros.
    Array contents;
    std::size_t byteCount = 0;
    std::size_t rowLength = 0;          ///< The elements of a pitched row that are data; 0 without a pitch.
    std::vector<std::byte> expected;    ///< Laid out as `contents`, or empty.
    std::vector<std::uint8_t> written;  ///< Per byte, for a buffer that is partly initialised.
    Tolerance tolerance;
    std::optional<ImageFormat> image;
    std::filesystem::path save;
    Location location;                 ///< The parameter through which it is written last, or else first read.
    std::vector<std::size_t> writers;  ///< The launches that can write it, in order, counted from 0.
    bool isIntermediate = false;       ///< It is no output by its role, but the reference has filled `expected`.
    /// What the reference says it holds after launches before its last writer.
    std::map<std::size_t, std::vector<std::byte>> checkpoints;

    [[nodiscard]] bool isOutput() const { return role == Role::Out || role == Role::InOut; }
    [[nodiscard]] bool isCompared() const { return isOutput() || isIntermediate; }
    [[nodiscard]] bool mayBeFilledByReference() const { return role != Role::In || !writers.empty(); }
    [[nodiscard]] bool startsUninitialized() const { return role == Role::Out || role == Role::Scratch; }
    /// These bytes in the buffer's type and shape.
    [[nodiscard]] Array arrayOf(std::vector<std::byte> bytes) const;
    /// The same without the padding of rows.
    [[nodiscard]] Array withoutPitch(const std::vector<std::byte>& bytes) const;
};

struct BufferRequest {
    const ArgumentSpec& argument;
    const Parameter* parameter;  ///< Null when the kernel does not take it.
    std::uint64_t seed;
    std::size_t largestBuffer;
};

/// Generates or reads the contents. Throws CaseError.
HostBuffer makeHostBuffer(const BufferRequest& request);

}  // namespace clcheck
