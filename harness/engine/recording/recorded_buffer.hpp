#pragma once

#include <filesystem>
#include <map>

#include "core/data/array.hpp"
#include "core/data/element_layout.hpp"
#include "core/data/tolerance.hpp"
#include "core/data/unheld_values.hpp"
#include "diagnose/compare/buffer_layout.hpp"

namespace clcheck {

enum class Role { In, Out, InOut, Scratch };
enum class Fill { Random, Iota, Edges, Picture, Constant };

/// In OpenCL's constants.
struct ImageFormat {
    std::uint32_t objectType = 0;
    std::uint32_t channelOrder = 0;
    std::uint32_t channelType = 0;

    /// Such as "rgba, unorm_int8".
    [[nodiscard]] std::string name() const;
    /// Throws Error for a format that no case can name.
    [[nodiscard]] ElementType pixel() const;
    bool operator==(const ImageFormat&) const = default;
};

/// A buffer or an image as it is made, with what is known of its right contents.
struct RecordedBuffer {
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
    std::string givenBy;  ///< The call from which a program's buffer has `contents`, and its place.
    Location givenAt;
    UnheldValues unheld;  ///< Of those that `expected` stands for.

    [[nodiscard]] bool isOutput() const { return role == Role::Out || role == Role::InOut; }
    [[nodiscard]] bool isCompared() const { return isOutput() || isIntermediate; }
    [[nodiscard]] bool mayBeFilledByReference() const { return role != Role::In || !writers.empty(); }
    [[nodiscard]] bool startsUninitialized() const { return role == Role::Out || role == Role::Scratch; }
    /// These bytes in the buffer's type and shape.
    [[nodiscard]] Array arrayOf(std::vector<std::byte> bytes) const;
    /// The same without the padding of rows.
    [[nodiscard]] Array withoutPitch(const std::vector<std::byte>& bytes) const;
};

BufferLayout layoutOf(const RecordedBuffer& buffer);
/// The elements from the start of one row to the next.
std::size_t pitchOf(const RecordedBuffer& buffer);

/// As much of each row as fits, between two layouts of the same rows.
void copyRows(const std::vector<std::byte>& from, std::vector<std::byte>& to, std::size_t rows);

}  // namespace clcheck
