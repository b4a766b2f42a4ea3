#pragma once

#include <map>
#include <set>

#include "engine/replay/launchers.hpp"

namespace clcheck {

/// A buffer after one launch, or after all commands.
struct BufferMoment {
    static constexpr std::size_t atEnd = SIZE_MAX;

    std::size_t buffer = 0;
    std::size_t launch = atEnd;

    auto operator<=>(const BufferMoment&) const = default;
};

/// The scalars of floating buffers, as they lie in memory.
using WideOutputs = std::map<BufferMoment, std::vector<double>>;

/// Runs a variant's kernels with `double` for `float` and `half`, and with faults made harmless. It builds each kernel
/// when that is first needed, and keeps the build for further inputs.
class RunsInDouble {
public:
    /// `record`, if there is one, hears of the phases.
    RunsInDouble(const DeviceSession& session, const std::vector<PlainProgram>& programs, RunRecord* record = nullptr)
        : session_(session), programs_(programs), record_(record) {}

    /// The recording with doubles. Throws Error with the reason when it cannot be run so.
    [[nodiscard]] Recording widen(const Recording& recording) const;

    /// The probe and the seed are those of runtime/rounding_layout.h. Throws Error and cl::Error.
    WideOutputs run(const Recording& wide, const std::set<BufferMoment>& wanted, std::uint32_t probe,
                    std::uint32_t seed = 0);

    /// The floating outputs of a recording that is not yet widened. Empty when it cannot be run so.
    WideOutputs exact(const Recording& recording);

private:
    void launch(const RecordedLaunch& launch, DeviceMemory& memory, const cl::Buffer& order);

    const DeviceSession& session_;
    const std::vector<PlainProgram>& programs_;
    RunRecord* record_;
    std::map<std::pair<std::size_t, std::string>, CheckedKernel> kernels_;
};

/// Whether its elements are floating scalars or vectors.
bool holdsFloats(const RecordedBuffer& buffer);

/// The last contents of the compared buffers that hold floats.
std::set<BufferMoment> floatingOutputsOf(const Recording& recording);

/// What a widened recording has in `expected` and `checkpoints`.
WideOutputs expectedIn(const Recording& wide);

}  // namespace clcheck
