#include "intercept/lineage/traced_data.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>

#include "engine/recording/parameter_types.hpp"
#include "intercept/hooks/intercept.hpp"
#include "intercept/layer/settings.hpp"
#include "intercept/layer/shared_model.hpp"
#include "intercept/lineage/record_lineage.hpp"

namespace clcheck::layer {
namespace {

/// The model's lock guards it.
struct TracedData {
    std::optional<DeliveredPiece> piece;
    std::optional<RecordedBuffer> description;
    bool isWritten = false;
    std::set<std::string> names;
    pid_t process = 0;  ///< The child of a fork must not save its parent's.
};

void saveTracedData() {
    contained([] {
        const Model model;
        const auto& traced = processWide<TracedData>();
        if (traced.process != getpid()) {
            return;
        }
        TraceAnswer answer{.names = traced.names};
        if (traced.piece) {
            const Parameter parameter = *typedParameterOf(traced.piece->delivery.get());
            const RecordedBuffer data = traced.description.value_or(bufferLike(parameter, traced.piece->bytes.size()));
            answer.data = recordLineage({*traced.piece}, data);
            answer.launch = traced.piece->delivery->site;
        }
        saveTraceAnswer(settings().session, answer);
    });
}

}  // namespace

void offerForTrace(const Delivery& storage, Lineage argument, Span part, std::uint64_t launch) {
    const std::string& wanted = settings().session.tracedName;
    if (wanted.empty()) {
        return;
    }
    auto& traced = processWide<TracedData>();
    if (traced.process != getpid()) {
        if (traced.process == 0) {
            std::atexit(saveTracedData);
        }
        traced = {.process = getpid()};
    }
    const std::string name = parameterOf(argument)->name;
    traced.names.insert(name);
    const bool isNamed =
        wanted == name || wanted == fmt::format("{}@{}", name, launch) || wanted == fmt::format("@{}", launch);
    if (!isNamed || (traced.isWritten && !argument.isComputed)) {
        return;
    }
    traced.isWritten = std::exchange(argument.isComputed, true);
    Delivery delivery = storage;
    delivery.function = "the argument";
    delivery.lineage = std::move(argument);
    traced.piece = {std::make_shared<const Delivery>(std::move(delivery)), part};
    traced.description.reset();
}

void describeForTrace(const Delivery& delivery, const RecordedBuffer& data) {
    const Model model;
    auto& traced = processWide<TracedData>();
    if (traced.piece && traced.piece->delivery->lineage.last == delivery.lineage.last &&
        traced.piece->delivery->storage == delivery.storage && traced.piece->bytes.size() == data.byteCount) {
        traced.description = data;
    }
}

}  // namespace clcheck::layer
