#include "cases/references/reference_answers.hpp"

#include "cases/references/reference_process.hpp"
#include "engine/recording/last_change.hpp"

namespace clcheck {
namespace {

/// Comes before the bytes of each answer.
struct AnswerHeading {
    static constexpr std::size_t none = SIZE_MAX;

    std::size_t buffer = none;  ///< `none` ends the file.
    std::size_t launch = none;  ///< `none` for the contents after the last one.
    UnheldValues unheld;
};

/// A reference that stops at an early checkpoint says nothing of what later launches put in the buffer.
bool givesLastContents(const BufferHistory& history, const Array& output, std::size_t lastChange) {
    if (history.checkpoints.empty()) {
        return history.isAskedFor;
    }
    const auto& [launch, bytes] = *history.checkpoints.rbegin();
    return launch == lastChange || bytes != output.bytes;
}

}  // namespace

ReferenceAnswers::ReferenceAnswers(const Recording& recording)
    : recording_(recording), outputs_(recording.buffers.size()), histories_(recording.buffers.size()) {
    for (std::size_t index = 0; index < outputs_.size(); ++index) {
        const RecordedBuffer& buffer = recording.buffers[index];
        if (buffer.mayBeFilledByReference()) {
            outputs_[index] = buffer.contents;
            outputs_[index].bytes.resize(buffer.byteCount);
        }
        histories_[index].writers = buffer.writers;
        arguments_.push_back({.name = buffer.name,
                              .input = buffer.startsUninitialized() ? nullptr : &buffer.contents,
                              .output = buffer.mayBeFilledByReference() ? &outputs_[index] : nullptr,
                              .layout = layoutOf(buffer),
                              .history = &histories_[index]});
    }
    for (const auto& value : recording.values) {
        arguments_.push_back({value.name, &value.contents, nullptr, {.fields = value.element.fields}, true});
    }
}

void ReferenceAnswers::send(const SharedFile& file) const {
    const auto append = [&](AnswerHeading heading, std::span<const std::byte> bytes) {
        file.append(std::as_bytes(std::span(&heading, 1)));
        file.append(bytes);
    };
    for (std::size_t index = 0; index < outputs_.size(); ++index) {
        const BufferHistory& history = histories_[index];
        const bool endsWithLaunch = !history.writers.empty() && !isTransferredAfterLaunches(recording_, index);
        const std::size_t lastChange = endsWithLaunch ? history.writers.back() : AnswerHeading::none;
        if (recording_.buffers[index].isOutput() || givesLastContents(history, outputs_[index], lastChange)) {
            append({.buffer = index, .unheld = history.unheld}, outputs_[index].bytes);
        }
        for (const auto& [launch, bytes] : history.checkpoints) {
            append({index, launch == lastChange ? AnswerHeading::none : launch, history.unheld}, bytes);
        }
    }
    append({}, {});
}

void ReferenceAnswers::receive(const SharedFile& file, Recording& recording) {
    std::size_t offset = 0;
    const auto read = [&](std::span<std::byte> bytes) {
        file.readAt(offset, bytes);
        offset += bytes.size();
    };
    const auto readHeading = [&] {
        AnswerHeading heading;
        read(std::as_writable_bytes(std::span(&heading, 1)));
        return heading;
    };
    for (auto heading = readHeading(); heading.buffer != AnswerHeading::none; heading = readHeading()) {
        RecordedBuffer& buffer = recording.buffers.at(heading.buffer);
        const bool isLast = heading.launch == AnswerHeading::none;
        buffer.isIntermediate = buffer.isIntermediate || (isLast && !buffer.isOutput());
        buffer.unheld = heading.unheld;
        auto& bytes = isLast ? buffer.expected : buffer.checkpoints[heading.launch];
        bytes.resize(buffer.byteCount);
        read(bytes);
    }
}

}  // namespace clcheck
