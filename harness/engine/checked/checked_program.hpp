#pragma once

#include <chrono>
#include <mutex>

#include "core/protocol/checked_source.hpp"
#include "engine/checked/launch_shape.hpp"

namespace clcheck {

inline constexpr unsigned spilledStorage = ~0U;
inline constexpr unsigned boardStorage = spilledStorage - 1;

/// One specialization of a checked kernel: its source, and once built, the driver's kernel.
class CheckedProgram {
public:
    CheckedProgram(const InstrumentRequest& request, const cl::Device& device);

    [[nodiscard]] const CheckedSource& source() const { return source_; }
    [[nodiscard]] bool isUsable() const { return source_.failure.empty(); }
    /// Builds at the first call. A refusal by the driver becomes the source's failure.
    void build(const cl::Context& context, const cl::Device& device);
    /// Whether `build` would take next to no time. If not, it has the build done in the background for this range,
    /// provided that its group size is known.
    bool prepareInBackground(const cl::Device& device, const Range& range);
    /// Makes `kernel` a new object, with no argument set. The caller holds `mutex`.
    void renewKernel();
    /// Whether the driver may compile the kernel when it is launched so. The caller holds `mutex`.
    bool compilesAtLaunch(const Range& range);

    [[nodiscard]] std::size_t stripes() const { return stripes_; }
    [[nodiscard]] std::size_t logWords() const;
    [[nodiscard]] std::size_t localShadowBytes(const LaunchShape& shape) const;
    /// With the kernel's own local memory, and room for the driver to align each block.
    [[nodiscard]] std::size_t localBytes(const LaunchShape& shape, std::size_t padding = 128) const;
    /// Of the race cells of each storage or image, by its first argument; those of local memory are under
    /// `spilledStorage`, and the board of handshakes is under `boardStorage`.
    [[nodiscard]] std::map<unsigned, std::size_t> cellBytes(const LaunchShape& shape) const;

    /// Arguments are set and the kernel is enqueued under this lock.
    std::mutex mutex;
    cl::Kernel kernel;
    std::vector<bool> addressedArguments;  ///< Those that `kernel` was last given by their address.
    std::vector<cl::Buffer> cleanLogs;

private:
    [[nodiscard]] std::size_t localCellWords(const LaunchShape& shape) const;

    CheckedSource source_;
    cl::Program built_;
    bool isScreen_;
    std::size_t stripes_ = 1;
    bool compilesAtLaunch_;
    std::set<std::array<std::size_t, 3>> launchedSizes_;
    bool isInBackground_ = false;
    std::chrono::steady_clock::time_point nextLook_;
};

}  // namespace clcheck
