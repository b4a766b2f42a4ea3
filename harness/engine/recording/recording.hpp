#pragma once

#include <variant>

#include "core/data/region.hpp"
#include "core/protocol/program.hpp"
#include "core/protocol/range.hpp"
#include "engine/recording/recorded_buffer.hpp"

namespace clcheck {

struct LocalSpec {
    std::size_t bytes = 0;
};

struct NullSpec {};

/// In OpenCL's constants.
struct SamplerSpec {
    bool normalized = false;
    std::uint32_t addressing = 0;
    std::uint32_t filter = 0;
};

/// A scalar, vector or struct in the host's type.
struct HostValue {
    std::string name;
    ElementLayout element;
    Array contents;
};

/// A range of bytes in one of the recording's buffers.
struct BufferBinding {
    std::size_t buffer = 0;
    std::size_t offset = 0;
    std::size_t size = 0;
};

using Binding = std::variant<HostValue, BufferBinding, LocalSpec, NullSpec, SamplerSpec>;

struct RecordedProgram {
    ProgramSource source;
    std::vector<std::string> kernels;  ///< Those that are launched. An empty name stands for the only one.
};

struct RecordedLaunch {
    KernelSignature signature;
    std::vector<Binding> bindings;  ///< One per parameter.
    Range range;
    std::size_t program = 0;
};

/// The host reads all of a buffer or writes a part of it, or the device copies into it.
struct Transfer {
    enum class Direction { Write, Read, Copy };

    Direction direction = Direction::Read;
    std::size_t buffer = 0;
    std::size_t launchesBefore = 0;
    std::vector<std::byte> bytes;       ///< Of a write, as is the next.
    std::vector<std::uint8_t> written;  ///< As RecordedBuffer::written, for those bytes.
    std::size_t offset = 0;             ///< Where a write or a copy starts in `buffer`. An image is written whole.
    BufferBinding source;               ///< Of a copy.
    std::string function;               ///< The call that made it, with its place, where a program is known.
    Location site;

    /// What a write or a copy changes of `buffer`.
    [[nodiscard]] Span span() const {
        return {offset, offset + (direction == Direction::Copy ? source.size : bytes.size())};
    }
};

/// A sequence of commands with all that they need, made from a case file or from a running program.
struct Recording {
    std::vector<RecordedBuffer> buffers;
    std::vector<RecordedLaunch> launches;
    std::vector<Transfer> transfers;  ///< In order.
    std::vector<RecordedProgram> programs;
    std::vector<HostValue> values;           ///< What a case passes by value, by name, for its reference.
    std::vector<std::size_t> launchNumbers;  ///< By which the user knows the launches, where some are left out.

    /// Counts from 1, for a launch whose index counts from 0.
    [[nodiscard]] std::size_t numberOf(std::size_t launch) const {
        return launchNumbers.empty() ? launch + 1 : launchNumbers[launch];
    }
};

/// Notes that the kernel is launched from this source, and gives the index of its program.
std::size_t addProgram(Recording& recording, const ProgramSource& source, const std::string& kernel);

}  // namespace clcheck
