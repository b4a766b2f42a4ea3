#include "cases/write/case_writer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "cases/write/infer/data_flow.hpp"
#include "cases/write/toml_values.hpp"
#include "cases/write/write_sources.hpp"
#include "core/data/limits.hpp"
#include "core/support/error.hpp"
#include "core/support/files.hpp"

namespace clcheck {
namespace {

std::string copyText(const DraftCopy& copy) {
    const auto keyUnless = [](bool isDefault, const char* key, std::size_t bytes, const BufferEntry* entry) {
        return isDefault ? "" : fmt::format(", {} = {}", key, bytes / entry->elementSize());
    };
    return fmt::format("copy = {{ from = {}, to = {}{}{}{} }}\n", tomlString(copy.from->name()),
                       tomlString(copy.to->name()),
                       keyUnless(copy.fromOffset == 0, "from_offset", copy.fromOffset, copy.from),
                       keyUnless(copy.toOffset == 0, "to_offset", copy.toOffset, copy.to),
                       keyUnless(copy.size == copy.from->size(), "size", copy.size, copy.from));
}

}  // namespace

BufferEntry& CaseWriter::addEntry(const std::string& name, RecordedBuffer buffer) {
    if (entries_.size() == limits::entries) {
        throw Error(fmt::format("a case holds at most {} buffers", limits::entries));
    }
    // It names files too.
    std::string stem = name.empty() ? "buffer" : name;
    std::ranges::replace_if(
        stem,
        [](unsigned char letter) {
            return letter < 128 && std::isalnum(letter) == 0 && letter != '$' && letter != '-';
        },
        '_');
    // No parameter can have a name with a hyphen.
    std::string unique = stem;
    for (int number = 2; !names_.insert(unique).second; ++number) {
        unique = fmt::format("{}-{}", stem, number);
    }
    return entries_.emplace_back(folder_, unique, std::move(buffer));
}

BufferEntry& CaseWriter::entryOf(std::size_t buffer, const std::string& name) {
    BufferEntry*& entry = current_[buffer];
    if (entry == nullptr) {
        RecordedBuffer& recorded = recording_.buffers[buffer];
        auto bytes = std::exchange(recorded.contents.bytes, {});
        auto written = std::exchange(recorded.written, {});
        RecordedBuffer own = recorded;
        own.contents.bytes = std::move(bytes);
        own.written = std::move(written);
        entry = &addEntry(isSeries_ && !recorded.name.empty() ? recorded.name : name, std::move(own));
    }
    return *entry;
}

void CaseWriter::addTransfer(Transfer& transfer) {
    RecordedBuffer& buffer = recording_.buffers[transfer.buffer];
    DraftCopy copy{.toOffset = transfer.offset, .isFromHost = transfer.direction == Transfer::Direction::Write};
    copy.size = copy.isFromHost ? transfer.bytes.size() : transfer.source.size;
    if (copy.isFromHost && copy.size == buffer.byteCount && buffer.expected.empty() && !transfer.written.empty() &&
        std::ranges::count(transfer.written, 1) == 0) {
        // A driver gives a new buffer the handle of one that has been released.
        current_.erase(transfer.buffer);
        buffer.name.clear();
        buffer.written = std::move(transfer.written);
        return;
    }
    // The source comes first, since it may be the model of the other.
    copy.from = copy.isFromHost ? nullptr : &entryOf(transfer.source.buffer, "");
    copy.fromOffset = copy.isFromHost ? 0 : transfer.source.offset;
    copy.to = &entryOf(transfer.buffer, "");
    if (copy.isFromHost) {
        const Shape shape = buffer.image ? buffer.contents.shape : Shape{copy.size};
        copy.from =
            &addEntry(copy.to->name(), {.element = buffer.image ? buffer.element : ElementLayout::of(ElementType{}),
                                        .contents = {.shape = shape, .bytes = std::move(transfer.bytes)},
                                        .byteCount = copy.size,
                                        .written = std::move(transfer.written),
                                        .image = buffer.image});
        copy.from->remark = "what is written to " + copy.to->name();
    }
    learnFromCopy(copy);
    sizes_.add(std::get<DraftCopy>(commands_.emplace_back(Command{copy, transfer.function}).draft));
}

void CaseWriter::addLaunch(const RecordedLaunch& recorded) {
    if (launchesAdded_ == limits::entries) {
        throw Error(fmt::format("a case holds at most {} launches", limits::entries));
    }
    const KernelSignature& kernel = recorded.signature;
    const ProgramSource& source = recording_.programs[recorded.program].source;
    if (!sourceLines_.contains(recorded.program)) {
        firstProgram_ = sourceLines_.empty() ? recorded.program : firstProgram_;
        const std::string suffix = sourceLines_.empty() ? "" : fmt::format("-program{}", sourceLines_.size() + 1);
        sourceLines_[recorded.program] = writeSources(folder_, source, kernel.name, suffix);
    }
    DraftLaunch launch{recorded};
    launch.study =
        &studies_.try_emplace({recorded.program, kernel.name, storagesOf(recorded)}, source, recorded).first->second;
    for (const Parameter& parameter : kernel.parameters) {
        const auto* part = std::get_if<BufferBinding>(&recorded.bindings[launch.entries.size()]);
        const bool isParent = !isSeries_ && part != nullptr && part->size != recording_.buffers[part->buffer].byteCount;
        launch.entries.push_back(
            part == nullptr ? nullptr : &entryOf(part->buffer, parameter.name + (isParent ? "-parent" : "")));
    }
    learnFromLaunch(launch);
    const std::string remark = recording_.launchNumbers.empty()
                                   ? ""
                                   : fmt::format("launch {} of the program", recording_.numberOf(launchesAdded_));
    ++launchesAdded_;
    sizes_.add(std::get<DraftLaunch>(commands_.emplace_back(Command{std::move(launch), remark}).draft));
}

std::string CaseWriter::argumentText(const DraftLaunch& launch, std::size_t argument) const {
    const Parameter& parameter = launch.recorded.signature.parameters[argument];
    const Binding& binding = launch.recorded.bindings[argument];
    std::string text = launch.entries[argument] != nullptr
                           ? launch.entries[argument]->alias(std::get<BufferBinding>(binding))
                           : sizes_.scalarOf(launch, argument);
    return fmt::format("{} = {}\n", tomlKey(parameter.name),
                       text.empty() ? entryWithoutMemory(parameter, binding) : text);
}

std::string CaseWriter::declarationOf(const BufferEntry& entry) const {
    return fmt::format("{} = {}\n", tomlKey(entry.name()), entry.declaration(sizes_.shapeOf(entry)));
}

std::string CaseWriter::launchText(const DraftLaunch& launch) const {
    return fmt::format("kernel = {}\n{}", tomlString(launch.recorded.signature.name),
                       rangeLines(launch.recorded.range, sizes_.globalOf(launch)));
}

std::string CaseWriter::singleText() const {
    const auto& launch = std::get<DraftLaunch>(commands_.front().draft);
    std::string text = launchText(launch) + sizes_.paramTable() + "\n[args]\n";
    std::set<const BufferEntry*> declared{nullptr};
    for (std::size_t index = 0; const BufferEntry* entry : launch.entries) {
        text += declared.insert(entry).second ? declarationOf(*entry) : "";
        if (entry == nullptr || entry->name() != launch.recorded.signature.parameters[index].name) {
            text += argumentText(launch, index);
        }
        ++index;
    }
    return text;
}

std::string CaseWriter::seriesText() {
    std::string text = sizes_.paramTable() + "\n[args]\n";
    std::ranges::for_each(entries_, [&](const BufferEntry& entry) { text += declarationOf(entry); });
    for (auto& [draft, remark, own] : commands_) {
        const auto* launch = std::get_if<DraftLaunch>(&draft);
        if (own.empty() && launch == nullptr) {
            own = copyText(std::get<DraftCopy>(draft));
        } else if (own.empty()) {
            // The first program's sources are at the top level, and no other inherits its options.
            if (launch->recorded.program != firstProgram_) {
                own = sourceLines_[launch->recorded.program];
                own += own.find("\noptions = ") == std::string::npos ? "options = \"\"\n" : "";
            }
            own += launchText(*launch);
            for (std::size_t index = 0; index < launch->entries.size(); ++index) {
                own += "args." + argumentText(*launch, index);
            }
        }
        text.append(remark.empty() ? "\n[[launches]]" : "\n[[launches]]  # ").append(remark).append("\n").append(own);
    }
    return text;
}

void CaseWriter::write(const std::string& title, const std::set<std::size_t>& whollyWritten) {
    std::vector<Transfer> transfers = std::exchange(recording_.transfers, {});
    std::erase_if(transfers, [](const Transfer& transfer) { return transfer.direction == Transfer::Direction::Read; });
    if (recording_.launches.empty()) {
        throw Error("a case needs a launch");
    }
    isSeries_ = extent_ == Extent::Growing || recording_.launches.size() > 1 || !transfers.empty();
    for (auto transfer = transfers.begin();; addLaunch(recording_.launches[launchesAdded_])) {
        for (; transfer != transfers.end() && transfer->launchesBefore <= launchesAdded_; ++transfer) {
            addTransfer(*transfer);
        }
        if (launchesAdded_ == recording_.launches.size()) {
            break;
        }
    }
    for (const std::size_t buffer : whollyWritten) {
        current_.at(buffer)->isWhollyWritten = true;
    }
    bool isTextStale = false;
    for (BufferEntry& entry : entries_) {
        // Offsets count in elements.
        isTextStale = entry.save() || isTextStale;
    }
    if (sizes_.update(entries_) || isTextStale) {
        std::ranges::for_each(commands_, [](Command& command) { command.text.clear(); });
    }
    writeFileAtomically(folder_ / "case.toml",
                        fmt::format("title = {}\n{}{}", tomlString(title), sourceLines_[firstProgram_],
                                    isSeries_ ? seriesText() : singleText()));
}

}  // namespace clcheck
