#include "intercept/lineage/record_lineage.hpp"

#include <fmt/core.h>

#include <set>

#include "engine/recording/parameter_types.hpp"

namespace clcheck::layer {
namespace {

/// Turns steps into the commands of a recording, which must be given to it in their order.
class LineageRecorder {
public:
    explicit LineageRecorder(RecordedData& data) : data_(data), recording_(data.recording) {}

    void add(const ContentsStep& step) {
        const auto [entry, isNew] = bufferOf.try_emplace(step.storage, recording_.buffers.size());
        if (isNew) {
            recording_.buffers.push_back(step.buffer);
            return;
        }
        recording_.transfers.push_back({.direction = Transfer::Direction::Write,
                                        .buffer = entry->second,
                                        .launchesBefore = recording_.launches.size(),
                                        .bytes = step.buffer.contents.bytes,
                                        .function = step.buffer.givenBy,
                                        .site = step.buffer.givenAt});
    }

    void add(Transfer transfer) {
        transfer.buffer = bufferOf.at(transfer.buffer);
        if (transfer.direction == Transfer::Direction::Copy) {
            transfer.source.buffer = bufferOf.at(transfer.source.buffer);
            copied_.emplace_back(transfer.buffer, transfer.source.buffer);
        }
        transfer.launchesBefore = recording_.launches.size();
        recording_.transfers.push_back(std::move(transfer));
    }

    void add(const LaunchStep& step) {
        const LaunchedKernel& kernel = *step.kernel;
        RecordedLaunch launch{kernel.signature, step.bindings, step.range,
                              addProgram(recording_, kernel.source, kernel.signature.name)};
        for (std::size_t index = 0; index < launch.bindings.size(); ++index) {
            if (auto* part = std::get_if<BufferBinding>(&launch.bindings[index])) {
                part->buffer = bufferOf.at(part->buffer);
                const Parameter& parameter = kernel.signature.parameters[index];
                RecordedBuffer& buffer = recording_.buffers[part->buffer];
                buffer.name = parameter.isWritten || buffer.name.empty() ? parameter.name : buffer.name;
                if (parameter.isWritten && std::ranges::count(buffer.writers, recording_.launches.size()) == 0) {
                    buffer.writers.push_back(recording_.launches.size());
                }
            }
        }
        recording_.launches.push_back(std::move(launch));
        recording_.launchNumbers.push_back(step.number);
        data_.kernel.sources.insert(kernel.identity.sources.begin(), kernel.identity.sources.end());
    }

    /// The output keeps its name, and then later buffers keep theirs.
    void nameBuffers() {
        for (const auto& [target, source] : copied_) {
            std::string& name = recording_.buffers[target].name;
            name = name.empty() ? recording_.buffers[source].name + "-copy" : name;
        }
        std::set<std::string> taken{recording_.buffers[data_.buffer].name};
        for (std::size_t index = recording_.buffers.size(); index-- > 0;) {
            std::string& name = recording_.buffers[index].name;
            const std::string plain = name;
            for (unsigned number = 2; index != data_.buffer && !taken.insert(name).second; ++number) {
                name = fmt::format("{}-{}", plain, number);
            }
        }
    }

    std::map<std::size_t, std::size_t> bufferOf;  ///< By the number of the storage.

private:
    RecordedData& data_;
    Recording& recording_;
    std::vector<std::pair<std::size_t, std::size_t>> copied_;
};

std::map<std::uint64_t, const LineageStep*> stepsLeadingTo(const std::vector<DeliveredPiece>& pieces) {
    std::map<std::uint64_t, const LineageStep*> steps;
    std::vector<const LineageStep*> open;
    std::ranges::transform(pieces, std::back_inserter(open),
                           [](const DeliveredPiece& piece) { return piece.delivery->lineage.last.get(); });
    while (!open.empty()) {
        const LineageStep* step = open.back();
        open.pop_back();
        if (steps.emplace(step->order, step).second) {
            std::ranges::transform(step->before, std::back_inserter(open), &StepPointer::get);
        }
    }
    return steps;
}

std::string whyNotRecorded(const Delivery& delivery, const std::string& name) {
    const Lineage& lineage = delivery.lineage;
    if (!lineage.obstacle.empty() || lineage.isComputed) {
        return lineage.obstacle;
    }
    return lineage.kernel ? fmt::format("no kernel has written `{}` since the host gave it its contents", name)
                          : "no kernel has had this buffer";
}

}  // namespace

const Parameter* parameterOf(const Lineage& lineage) {
    const bool isKnown = lineage.kernel && lineage.parameter < lineage.kernel->signature.parameters.size();
    return isKnown ? &lineage.kernel->signature.parameters[lineage.parameter] : nullptr;
}

std::optional<Parameter> typedParameterOf(const Delivery* delivery) {
    const Parameter* parameter = delivery == nullptr ? nullptr : parameterOf(delivery->lineage);
    if (parameter == nullptr) {
        return std::nullopt;
    }
    Parameter typed = *parameter;
    if (const auto& pixel = delivery->pixel) {
        typed.type = {.spelling = pixel->name(), .element = pixel, .size = pixel->size()};
    }
    return typed;
}

RecordedData recordLineage(const std::vector<DeliveredPiece>& pieces, const RecordedBuffer& data) {
    constexpr std::size_t mostSteps = 4096;
    const Delivery& latest = *pieces.front().delivery;
    RecordedData recorded{.kernel = latest.lineage.kernel ? latest.lineage.kernel->identity : RunResult{}};
    for (const DeliveredPiece& piece : pieces) {
        recorded.obstacle = recorded.obstacle.empty() ? whyNotRecorded(*piece.delivery, data.name) : recorded.obstacle;
    }
    const auto steps =
        recorded.obstacle.empty() ? stepsLeadingTo(pieces) : std::map<std::uint64_t, const LineageStep*>();
    if (steps.empty() || steps.size() + pieces.size() > mostSteps) {
        recorded.obstacle = steps.empty() ? recorded.obstacle : "more than 4,096 commands lead to it";
        return recorded;
    }
    const bool isWholeBuffer =
        pieces.size() == 1 && pieces.front().bytes.size() == latest.storageSize && latest.storageSize == data.byteCount;
    constexpr std::size_t hostStorage = 0;
    LineageRecorder recorder(recorded);
    if (!isWholeBuffer) {
        recorder.add(ContentsStep{hostStorage, data});
    }
    // Each piece is taken when it was read, since the next may come from the same place of the buffer.
    auto piece = isWholeBuffer ? pieces.rend() : pieces.rbegin();
    const auto takePiecesBefore = [&](std::uint64_t order) {
        for (; piece != pieces.rend() && piece->delivery->order < order; ++piece) {
            recorder.add(Transfer{.direction = Transfer::Direction::Copy,
                                  .buffer = hostStorage,
                                  .offset = piece->offset,
                                  .source = {piece->delivery->storage, piece->bytes.begin, piece->bytes.size()},
                                  .function = piece->delivery->function,
                                  .site = piece->delivery->site});
        }
    };
    for (const auto& [order, step] : steps) {
        takePiecesBefore(order);
        std::visit([&](const auto& action) { recorder.add(action); }, step->action);
    }
    takePiecesBefore(UINT64_MAX);

    Recording& recording = recorded.recording;
    giveParameterTypes(recording);
    recorded.buffer = recorder.bufferOf.at(isWholeBuffer ? latest.storage : hostStorage);
    const bool isPartOfImage = !isWholeBuffer && std::ranges::any_of(pieces, [&](const DeliveredPiece& part) {
        return recording.buffers[recorder.bufferOf.at(part.delivery->storage)].image.has_value();
    });
    if (isPartOfImage || recording.launches.empty()) {
        return {.kernel = recorded.kernel,
                .obstacle =
                    isPartOfImage ? "it is only a part of an image" : "the launches that lead to it are too far back"};
    }
    RecordedBuffer& output = recording.buffers[recorded.buffer];
    output.name = data.name;
    output.role = output.startsUninitialized() ? Role::Out : Role::InOut;
    if (!output.image) {
        output.element = data.element;
        output.contents.type = data.contents.type;
        output.contents.shape = data.contents.shape;
    }
    recorder.nameBuffers();
    recording.transfers.push_back({.buffer = recorded.buffer, .launchesBefore = recording.launches.size()});
    return recorded;
}

}  // namespace clcheck::layer
