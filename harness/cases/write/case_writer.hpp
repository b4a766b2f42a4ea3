#pragma once

#include <deque>

#include "cases/write/written_sizes.hpp"

namespace clcheck {

/// Writes a recording as a case, also while it grows. What the recording leaves as flat bytes with the role `in` gets
/// its type, shape and role from the kernels, and sizes become params where that is certain. The contents go into files
/// and are taken out of the recording, which so stays small. It loads no driver. Throws Error.
class CaseWriter {
public:
    enum class Extent { Complete, Growing };

    CaseWriter(std::filesystem::path folder, Recording& recording, Extent extent)
        : folder_(std::move(folder)), recording_(recording), extent_(extent) {}

    /// Adds what is new in the recording, and writes the case anew. `whollyWritten` are the buffers that are known to
    /// have no uninitialised byte left.
    void write(const std::string& title, const std::set<std::size_t>& whollyWritten = {});

private:
    struct Command {
        std::variant<DraftLaunch, DraftCopy> draft;
        std::string remark;
        std::string text;  ///< Empty until it is needed.
    };

    BufferEntry& addEntry(const std::string& name, RecordedBuffer buffer);
    BufferEntry& entryOf(std::size_t buffer, const std::string& name);
    void addTransfer(Transfer& transfer);
    void addLaunch(const RecordedLaunch& recorded);
    [[nodiscard]] std::string argumentText(const DraftLaunch& launch, std::size_t argument) const;
    [[nodiscard]] std::string declarationOf(const BufferEntry& entry) const;
    [[nodiscard]] std::string singleText() const;
    [[nodiscard]] std::string launchText(const DraftLaunch& launch) const;
    std::string seriesText();

    std::filesystem::path folder_;
    Recording& recording_;
    Extent extent_;
    bool isSeries_ = true;
    std::size_t launchesAdded_ = 0;
    std::map<std::size_t, std::string> sourceLines_;  ///< By program.
    std::size_t firstProgram_ = 0;
    std::map<std::tuple<std::size_t, std::string, std::vector<unsigned>>, KernelStudy> studies_;
    std::deque<BufferEntry> entries_;
    std::map<std::size_t, BufferEntry*> current_;  ///< By buffer.
    std::set<std::string> names_;
    std::deque<Command> commands_;
    WrittenSizes sizes_;
};

/// Writes `case.toml` and its files into a folder. An output's `expected` is for the end of the recording.
inline void writeCase(const std::filesystem::path& folder, Recording recording, const std::string& title) {
    CaseWriter(folder, recording, CaseWriter::Extent::Complete).write(title);
}

}  // namespace clcheck
