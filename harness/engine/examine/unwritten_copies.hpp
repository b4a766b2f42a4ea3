#pragma once

#include "diagnose/faults/unwritten_copy.hpp"
#include "engine/replay/device_memory.hpp"
#include "engine/replay/run_record.hpp"

namespace clcheck {

/// The unwritten values that launches have copied into buffers that are compared.
class UnwrittenCopies {
public:
    explicit UnwrittenCopies(const Recording& recording) : recording_(recording) {}

    void add(const RecordedLaunch& launch, const std::vector<UnwrittenCopy>& copies);
    /// After the last launch: turns the warning into an error for each that is still there.
    void judge(const DeviceMemory& memory, RunRecord& record) const;

private:
    struct Entry {
        std::string kernel;
        Finding asError;
    };

    const Recording& recording_;
    std::map<std::size_t, std::vector<Entry>> byBuffer_;
};

}  // namespace clcheck
