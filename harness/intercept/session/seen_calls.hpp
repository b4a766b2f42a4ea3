#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "core/data/element_type.hpp"

// The calls that `fix` can edit, as the layer records them.
namespace clcheck::fix {

enum class CallKind {
    Build,
    CreateBuffer,
    CreateSubBuffer,
    CreateImage,
    AllocateShared,
    Launch,
    Read,
    Write,
    Copy,
    Fill,
    Map,
    ImageTransfer,
    RectTransfer,
};

/// The numbers of a call. One that the call lacks is 0.
enum class CallField {
    Memory,  ///< Buffers and images are numbered from 1, in the order of their creation.
    Target,
    Size,
    Offset,
    TargetOffset,
    Flags,
    HasHostPointer,
    Blocks,
    Dimensions,
    Extent0,  ///< Of a launch, an image or a region.
    Extent1,
    Extent2,
    Group0,
    Group1,
    Group2,
    Origin0,
    Origin1,
    Origin2,
    RowPitch,
    HostRowPitch,
    ChannelOrder,
    ChannelType,
    // Only an edit sets these.
    RoundsUp,
    IsReversed,
    Clears,
    IsMappedBetweenLaunches,
    WaitsBefore,
    WaitsAfter,
    Count,
};

constexpr CallField along(CallField first, std::size_t axis) {
    return static_cast<CallField>(static_cast<std::size_t>(first) + axis);
}

struct CallFields {
    std::array<std::uint64_t, static_cast<std::size_t>(CallField::Count)> values{};

    std::uint64_t& operator[](CallField field) { return values.at(static_cast<std::size_t>(field)); }
    std::uint64_t operator[](CallField field) const { return values.at(static_cast<std::size_t>(field)); }
    /// The three fields from `first` on.
    [[nodiscard]] std::array<std::size_t, 3> triple(CallField first) const;
    /// `numbers` may be null.
    void setAxes(CallField first, const std::size_t* numbers, std::size_t count = 3);
    auto operator<=>(const CallFields&) const = default;
};

enum class ArgumentKind { Unset, Value, Memory, Local, Shared };

struct SeenArgument {
    ArgumentKind kind = ArgumentKind::Unset;
    std::string site;
    std::string bytes;
    std::uint64_t size = 0;  ///< As the call gave it.
    std::uint64_t memory = 0;
};

/// What a program was built from.
struct SeenSource {
    std::string text;
    std::string options;
    std::string folder;
    std::string device;

    /// Equal for a build from source and one from its binary.
    [[nodiscard]] std::string key() const;
};

struct SeenCall {
    CallKind kind = CallKind::Launch;
    std::string site;  ///< The placeholder of its stack.
    CallFields fields;
    std::string kernel;
    std::vector<SeenArgument> arguments;
    std::string sourceKey;  ///< Empty when the source is not known.
    SeenSource source;      ///< Of a build.
};

/// Leaves out a call that repeats another, and all but the first few from one place.
void logCall(const std::filesystem::path& folder, const SeenCall& call);
std::vector<SeenCall> readCalls(const std::filesystem::path& folder);

/// The number that these bytes hold. They must be as many as the type has.
long double numberIn(const std::string& bytes, Scalar type);
std::string bytesOf(long double number, Scalar type);

}  // namespace clcheck::fix
