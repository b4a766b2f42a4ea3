#include "diagnose/faults/fault_log.hpp"

#include "runtime/layout.h"

namespace clcheck {

std::vector<FaultRecord> readFaultLog(std::span<const std::uint64_t> log, std::size_t stripes, std::size_t slots) {
    std::vector<FaultRecord> records;
    for (std::size_t slot = 0; slot < slots; ++slot) {
        FaultRecord record{.slot = slot};
        std::span<const std::uint64_t> lowest;
        for (std::size_t stripe = 0; stripe < stripes; ++stripe) {
            const auto words = log.subspan(CLC_LOG_SLOTS + (stripe * slots + slot) * CLC_SLOT_WORDS, CLC_SLOT_WORDS);
            record.count += words[0];
            lowest = lowest.empty() || words[1] > lowest[1] ? words : lowest;
        }
        if (record.count == 0) {
            continue;
        }
        record.workItem = ~static_cast<std::uint32_t>(lowest[1] >> 32U);
        for (std::size_t index = 0; index < record.values.size(); ++index) {
            record.values[index] = (lowest[1 + 2 * index] & UINT32_MAX) | lowest[2 + 2 * index] << 32U;
        }
        records.push_back(record);
    }
    return records;
}

}  // namespace clcheck
