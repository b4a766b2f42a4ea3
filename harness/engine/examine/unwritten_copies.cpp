#include "engine/examine/unwritten_copies.hpp"

#include "diagnose/compare/unwritten.hpp"
#include "engine/recording/recording.hpp"

namespace clcheck {

void UnwrittenCopies::add(const RecordedLaunch& launch, const std::vector<UnwrittenCopy>& copies) {
    for (const UnwrittenCopy& copy : copies) {
        // The program's variables are numbered after the parameters.
        const auto parameter = static_cast<std::size_t>(copy.parameter);
        const auto* binding =
            parameter < launch.bindings.size() ? std::get_if<BufferBinding>(&launch.bindings[parameter]) : nullptr;
        if (binding != nullptr && recording_.buffers[binding->buffer].isCompared()) {
            byBuffer_[binding->buffer].push_back({launch.signature.name, copy.asError});
        }
    }
}

void UnwrittenCopies::judge(const DeviceMemory& memory, RunRecord& record) const {
    std::vector<Location> judged;
    for (const auto& [index, entries] : byBuffer_) {
        const RecordedBuffer& buffer = recording_.buffers[index];
        // Without a map nothing shows that a copy was overwritten.
        const std::vector<std::uint8_t> map = memory.readWrittenMap(index);
        if (!map.empty() &&
            !holdsUnwrittenCopy(buffer.arrayOf(std::vector<std::byte>(map.size())), map, layoutOf(buffer))) {
            continue;
        }
        for (const Entry& entry : entries) {
            const Location& read = entry.asError.location;
            if (std::ranges::find(judged, read) != judged.end()) {
                continue;
            }
            judged.push_back(read);
            std::erase_if(record.result().findings, [&](const Finding& finding) {
                return finding.rule == Rule::UnwrittenDropped && finding.location == read;
            });
            record.add({entry.asError}, entry.kernel);
        }
    }
}

}  // namespace clcheck
