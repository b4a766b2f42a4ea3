#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/data/region.hpp"
#include "driver/commands/launch.hpp"
#include "driver/devices/device_session.hpp"
#include "engine/recording/recording.hpp"
#include "engine/replay/pass_variables.hpp"

namespace clcheck {

/// Why the device cannot hold one of the recording's images. Empty when it can hold them all.
std::string unsupportedImage(const Recording& recording, const DeviceSession& session);

/// A recording's buffers and images on the device. Throws cl::Error.
class DeviceMemory {
public:
    /// Images have no map of what was written. An `out` image starts as this byte for the checked launches and as zeros
    /// for the plain ones, so a pixel that keeps both was not written.
    static constexpr std::byte imageMarker{0xcd};

    enum class Start { Tracked, Untracked, Plain };  ///< The first two are for checked launches, with and without maps.

    DeviceMemory(const DeviceSession& session, const Recording& recording, Start start);

    /// Restores what the launches can have changed, and frees the maps of what was written.
    void resetForPlainLaunches();

    /// A write or a copy.
    void carryOut(const Transfer& transfer);

    [[nodiscard]] std::vector<Argument> argumentsOf(const RecordedLaunch& launch);
    [[nodiscard]] PassVariables& variables() { return variables_; }
    /// After a launch whose writes were not tracked.
    void assumeWritten(const RecordedLaunch& launch);

    [[nodiscard]] std::vector<std::byte> read(std::size_t buffer) const;
    /// One byte per byte. Empty when the buffer has no map.
    [[nodiscard]] std::vector<std::uint8_t> readWrittenMap(std::size_t buffer) const;

private:
    struct Allocation {
        cl::Buffer buffer;
        cl::Image2D image;  ///< Holds images of every type: the bindings' base class cannot be made from a handle.
        cl::Buffer writtenMap;
    };

    void upload(std::size_t buffer, const std::vector<std::byte>& bytes, std::byte background);
    void setWrittenMap(std::size_t buffer, const std::vector<std::uint8_t>& written);
    /// An empty `written` stands for all of them.
    void markPart(std::size_t buffer, Span part, const std::vector<std::uint8_t>& written);
    [[nodiscard]] Argument argumentOf(const BufferBinding& part);

    const DeviceSession& session_;
    const Recording& recording_;
    bool tracksWrites_;
    std::vector<Allocation> allocations_;
    PassVariables variables_{session_};
};

}  // namespace clcheck
