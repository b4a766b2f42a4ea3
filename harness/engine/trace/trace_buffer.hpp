#pragma once

#include "diagnose/trace/step_log.hpp"
#include "driver/devices/device_session.hpp"
#include "engine/recording/recording.hpp"

namespace clcheck {

/// The device's side of one traced pass over the launches; see runtime/trace_layout.h. It starts with the shadows of
/// the recording's buffers, and the tables and logs of one launch follow. Throws cl::Error and Error.
class TraceBuffer {
public:
    /// `cellBytes` says for each buffer how many of its bytes share a cell.
    TraceBuffer(const DeviceSession& session, const Recording& recording, const std::vector<std::size_t>& cellBytes);

    struct Launch {
        const trace::TracedLaunch& traced;
        const RecordedLaunch& bound;
        std::span<const trace::Window> windows;
        WorkItem groupSize;        ///< Needed only with windows.
        bool skipsOthers = false;  ///< Work-items without a window need not run.
    };

    /// Gives the kernel's argument.
    cl::Buffer prepare(const Launch& launch);

    /// What the host writes has no store, and a copy has the stores of its source, whose cells must be as large.
    void follow(const Transfer& transfer);

    /// Once the kernel has ended.
    [[nodiscard]] std::vector<trace::History> histories(const Launch& launch) const;
    [[nodiscard]] WorkItem groupSize() const;
    /// The last store to each cell. Empty for a buffer that no launch can write.
    [[nodiscard]] std::vector<trace::Moment> writersOf(std::size_t buffer) const;

private:
    struct Shadow {
        std::uint64_t start = 0;
        std::uint64_t cells = 0;
        std::uint64_t cellBytes = 1;
    };

    /// Gives the size of a group's block.
    std::uint64_t describeObjects(const Launch& launch);
    void describeArgument(const Binding& binding, std::uint64_t* entry) const;
    void reserve(std::uint64_t words);
    void read(std::uint64_t start, std::uint64_t words, void* into) const;

    const DeviceSession& session_;
    const Recording& recording_;
    std::vector<Shadow> shadows_;
    std::uint64_t tablesStart_ = 0;
    std::uint64_t windowsStart_ = 0;
    std::vector<std::uint64_t> tables_;
    std::uint64_t capacity_ = 0;
    cl::Buffer buffer_;
};

}  // namespace clcheck
