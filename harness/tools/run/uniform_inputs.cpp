#include "tools/run/uniform_inputs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "cases/read/match_arguments.hpp"

namespace clcheck {
namespace {

/// So few are as often a handful of settings.
constexpr std::size_t fewElements = 4;

bool isUniformBuffer(const RecordedBuffer& buffer) {
    const std::vector<std::byte> rows =
        buffer.rowLength == 0 ? std::vector<std::byte>() : buffer.withoutPitch(buffer.contents.bytes).bytes;
    const std::vector<std::byte>& bytes = buffer.rowLength == 0 ? buffer.contents.bytes : rows;
    return std::equal(bytes.begin() + static_cast<std::ptrdiff_t>(buffer.element.size), bytes.end(), bytes.begin());
}

/// Without those that a sum or an extreme starts from, and those that a copy replaces.
std::set<std::size_t> inputsReadByKernels(const Recording& recording) {
    std::set<std::size_t> inputs;
    for (const RecordedLaunch& launch : recording.launches) {
        for (std::size_t index = 0; const Parameter& parameter : launch.signature.parameters) {
            const auto* part = std::get_if<BufferBinding>(&launch.bindings[index++]);
            if (part != nullptr && parameter.isRead && !parameter.isOnlyAtomic) {
                inputs.insert(part->buffer);
            }
        }
    }
    for (const Transfer& transfer : recording.transfers) {
        if (transfer.direction != Transfer::Direction::Read) {
            inputs.erase(transfer.buffer);
        }
    }
    std::erase_if(inputs, [&](std::size_t index) {
        const RecordedBuffer& buffer = recording.buffers[index];
        const auto& bytes = buffer.contents.bytes;
        return buffer.startsUninitialized() || !buffer.written.empty() ||
               bytes.size() <= fewElements * buffer.element.size ||
               (!buffer.writers.empty() &&
                std::ranges::all_of(bytes, [](std::byte byte) { return byte == std::byte{0}; }));
    });
    return inputs;
}

}  // namespace

void noteUniformInputs(const Variant& variant, const Recording& recording, RunResult& result) {
    std::vector<const RecordedBuffer*> uniform;
    const std::set<std::size_t> inputs = inputsReadByKernels(recording);
    for (const std::size_t index : inputs) {
        uniform.insert(uniform.end(), isUniformBuffer(recording.buffers[index]) ? 1 : 0, &recording.buffers[index]);
    }
    const bool isCompared =
        variant.hasReference() ||
        std::ranges::any_of(recording.buffers, [](const RecordedBuffer& buffer) { return !buffer.expected.empty(); });
    std::vector<std::string> names;
    bool canRefill = false;
    for (const RecordedBuffer* buffer : uniform) {
        const auto& spec = std::get<BufferSpec>(findArgument(variant.arguments, buffer->name)->form);
        if ((spec.contents && std::holds_alternative<DataFile>(spec.contents->source)) ||
            (isCompared && uniform.size() == inputs.size())) {
            names.push_back("`" + buffer->name + "`");
            canRefill = canRefill || spec.hasRefill;
        }
    }
    if (!names.empty() && result.checks.has(Kind::Mismatch)) {
        result.assumptions[std::string(nameOf(Kind::Mismatch))] = fmt::format(
            "the right elements of {} are read; a uniform input, whose elements are all equal, hides mistakes in its "
            "index{}",
            fmt::join(names, " and "), canRefill ? ", so try --refill too" : "");
    }
}

}  // namespace clcheck
