#include "cases/write/case_writer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "cases/write/toml_values.hpp"
#include "cases/write/write_sources.hpp"
#include "core/data/limits.hpp"
#include "core/support/error.hpp"
#include "core/support/files.hpp"

namespace clcheck {

BufferEntry& CaseWriter::entryOf(const BufferBinding& part, const std::string& name, std::uint64_t number) {
    BufferEntry*& entry = current_[part.buffer];
    auto& transfers = recording_.transfers;
    const auto write = std::ranges::find(transfers, part.buffer, &Transfer::buffer);
    if (entry != nullptr && write == transfers.end()) {
        return *entry;
    }
    if (entries_.size() == limits::entries) {
        throw Error(fmt::format("a case holds at most {} buffers", limits::entries));
    }
    // No parameter can have a name with a hyphen.
    const std::size_t uses = ++usesOfName_[name];
    const std::string unique = uses == 1 ? name : fmt::format("{}-{}", name, uses);
    RecordedBuffer& buffer = recording_.buffers[part.buffer];
    if (entry == nullptr) {
        entries_.emplace_back(folder_, unique, buffer, std::move(buffer.contents.bytes),
                              std::exchange(buffer.written, {}));
    } else {
        entries_.emplace_back(folder_, unique, buffer, std::move(write->bytes), write->written).remark =
            fmt::format("  # {} as the program's launch {} found it", entry->name(), number);
        transfers.erase(write);
    }
    return *(entry = &entries_.back());
}

void CaseWriter::addLastLaunch(std::uint64_t number, bool namesParents) {
    const auto& [kernel, bindings, range, program] = recording_.launches.back();
    if (program == sourceLines_.size()) {
        sourceLines_.push_back(writeSources(folder_, recording_.programs[program].source, kernel.name,
                                            program == 0 ? "" : fmt::format("-program{}", program + 1)));
    }
    WrittenLaunch launch{fmt::format("kernel = {}\n{}", tomlString(kernel.name), rangeLines(range))};
    for (const Parameter& parameter : kernel.parameters) {
        const auto* part = std::get_if<BufferBinding>(&bindings[launch.entries.size()]);
        if (part == nullptr) {
            launch.entries.push_back(nullptr);
            continue;
        }
        const bool isParent = namesParents && part->size != recording_.buffers[part->buffer].byteCount;
        BufferEntry& entry = entryOf(*part, parameter.name + (isParent ? "-parent" : ""), number);
        // What a later launch only reads lies between launches, and a reference need not give it.
        entry.isOutput = parameter.isWritten || (entry.isOutput && std::ranges::count(launch.entries, &entry) != 0);
        const ElementType before = entry.type();
        entry.addUser(parameter, *part);
        // Offsets in it count in elements.
        launchesInText_ =
            entry.type() != before && std::ranges::any_of(launches_,
                                                          [&](const WrittenLaunch& earlier) {
                                                              return std::ranges::count(earlier.entries, &entry) != 0;
                                                          })
                ? 0
                : launchesInText_;
        launch.entries.push_back(&entry);
    }
    launches_.push_back(std::move(launch));
}

std::string CaseWriter::argumentText(std::size_t launch, std::size_t argument) const {
    const RecordedLaunch& recorded = recording_.launches[launch];
    const BufferEntry* entry = launches_[launch].entries[argument];
    const Parameter& parameter = recorded.signature.parameters[argument];
    const Binding& binding = recorded.bindings[argument];
    return fmt::format(
        "{} = {}\n", tomlKey(parameter.name),
        entry != nullptr ? entry->alias(std::get<BufferBinding>(binding)) : entryWithoutMemory(parameter, binding));
}

void CaseWriter::writeSingle(const std::string& title) {
    addLastLaunch(0, true);
    const auto& [lines, entries] = launches_.front();
    std::string text = fmt::format("title = {}\n{}{}\n[args]\n", tomlString(title), sourceLines_.front(), lines);
    for (std::size_t index = 0; index < entries.size(); ++index) {
        const BufferEntry* entry = entries[index];
        if (entry != nullptr &&
            std::ranges::find(entries, entry) == entries.begin() + static_cast<std::ptrdiff_t>(index)) {
            text += fmt::format("{} = {}\n", tomlKey(entry->name()), entry->declaration());
        }
        if (entry == nullptr || entry->name() != recording_.launches.front().signature.parameters[index].name) {
            text += argumentText(0, index);
        }
    }
    writeFileAtomically(folder_ / "case.toml", text);
}

void CaseWriter::writeSeries(const std::string& title, std::uint64_t number) {
    if (launches_.size() == limits::entries) {
        throw Error(fmt::format("a case holds at most {} launches", limits::entries));
    }
    addLastLaunch(number, false);
    // The first program's sources are at the top level, and no other inherits its options.
    const std::size_t program = recording_.launches.back().program;
    const std::string sources =
        program == 0 ? ""
                     : sourceLines_[program] +
                           (sourceLines_[program].find("\noptions = ") == std::string::npos ? "options = \"\"\n" : "");
    launches_.back().lines.insert(0, fmt::format("\n[[launches]]  # launch {} of the program\n{}", number, sources));
    launchText_.resize(launchesInText_ == 0 ? 0 : launchText_.size());
    for (; launchesInText_ < launches_.size(); ++launchesInText_) {
        launchText_ += launches_[launchesInText_].lines;
        for (std::size_t index = 0; index < launches_[launchesInText_].entries.size(); ++index) {
            launchText_ += "args." + argumentText(launchesInText_, index);
        }
    }
    std::string text = fmt::format("title = {}\n{}\n[args]\n", tomlString(title), sourceLines_.front());
    for (const BufferEntry& entry : entries_) {
        text += fmt::format("{} = {}\n", tomlKey(entry.name()), entry.declaration());
    }
    writeFileAtomically(folder_ / "case.toml", text + launchText_);
}

}  // namespace clcheck
