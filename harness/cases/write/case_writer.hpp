#pragma once

#include <deque>

#include "cases/write/buffer_entry.hpp"

namespace clcheck {

/// Writes a recording as a case, while it grows. A case has no transfers, so after a write a buffer goes on under a new
/// name. The contents go into files and are taken out of the recording, which so stays small. Throws Error.
class CaseWriter {
public:
    CaseWriter(std::filesystem::path folder, Recording& recording)
        : folder_(std::move(folder)), recording_(recording) {}

    /// For a recording of one launch.
    void writeSingle(const std::string& title);

    /// Adds the last launch, which has this number in its program, and writes the case anew.
    void writeSeries(const std::string& title, std::uint64_t number);

private:
    struct WrittenLaunch {
        std::string lines;
        std::vector<const BufferEntry*> entries;  ///< By argument; null for one without memory.
    };

    void addLastLaunch(std::uint64_t number, bool namesParents);
    BufferEntry& entryOf(const BufferBinding& part, const std::string& name, std::uint64_t number);
    [[nodiscard]] std::string argumentText(std::size_t launch, std::size_t argument) const;

    std::filesystem::path folder_;
    Recording& recording_;
    std::vector<std::string> sourceLines_;  ///< By program.
    std::deque<BufferEntry> entries_;
    std::map<std::size_t, BufferEntry*> current_;  ///< By buffer.
    std::map<std::string, std::size_t> usesOfName_;
    std::vector<WrittenLaunch> launches_;
    std::string launchText_;  ///< Of the first `launchesInText_`.
    std::size_t launchesInText_ = 0;
};

}  // namespace clcheck
