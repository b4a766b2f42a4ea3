#include "intercept/non_finite/record_versions.hpp"

#include "engine/recording/parameter_types.hpp"
#include "intercept/capture/capture_snapshot.hpp"
#include "intercept/layer/shared_model.hpp"
#include "intercept/lineage/record_lineage.hpp"
#include "intercept/non_finite/version_copies.hpp"

namespace clcheck::layer {
namespace {

using Contents = std::shared_ptr<const RecordedBuffer>;

/// What nothing is known of must make no NaN in a replay.
RecordedBuffer harmlessContentsFor(const DerivationInput& input) {
    constexpr std::byte finiteInEveryType{0x3f};
    RecordedBuffer buffer{.element = ElementLayout::of(ElementType{}),
                          .contents = {{}, {input.storageSize}, std::vector(input.storageSize, finiteInEveryType)},
                          .byteCount = input.storageSize};
    if (const host::ImageShape* image = input.image.get()) {
        buffer.image = {image->type, image->format.image_channel_order, image->format.image_channel_data_type};
        buffer.element = ElementLayout::of(buffer.contents.type = buffer.image->pixel());
        buffer.contents.shape = shapeOfImage(image->type, image->pixels.sides);
    }
    return buffer;
}

Binding bindingOf(const DerivationInput& input, const Parameter& parameter) {
    if (input.storage != 0) {
        return BufferBinding{input.storage, input.span.begin, input.span.size()};
    }
    switch (parameter.kind) {
        case ParameterKind::Value:
            return HostValue{.element = {.size = input.value->size}, .contents = {.bytes = input.value->bytes}};
        case ParameterKind::Local:
            return LocalSpec{input.value->size};
        case ParameterKind::Sampler:
            return input.sampler;
        default:
            return NullSpec{};
    }
}

class VersionRecorder {
public:
    explicit VersionRecorder(const VersionPointer& last) : last_(last->order) {
        gather(last);
        for (auto& [order, known] : known_) {
            known.isReplayable = known.derivation && canReplay(*known.derivation, known);
        }
    }

    /// Null when the version cannot be replayed.
    StepPointer lastStep() {
        if (!known_.at(last_).isReplayable) {
            return nullptr;
        }
        known_.at(last_).isNeeded = true;
        std::for_each(known_.rbegin(), known_.rend(), [&](const auto& entry) {
            if (const Known& known = entry.second; known.isNeeded && known.isReplayable) {
                plan(known);
            } else if (known.isNeeded) {
                startsTooLate = startsTooLate || known.isSpoiled;
                actions_.emplace(Turn{entry.first, 0}, ContentsStep{known.storage, *known.contents});
            }
        });
        std::vector<StepPointer> steps;
        while (actions_.size() > 1) {
            steps.push_back(std::make_shared<const LineageStep>(std::move(actions_.extract(actions_.begin()).mapped()),
                                                                std::vector<StepPointer>()));
        }
        return std::make_shared<const LineageStep>(std::move(actions_.begin()->second), std::move(steps));
    }

    std::set<const FloatKernel*> kernels;
    bool startsTooLate = false;

private:
    struct Known {
        std::size_t storage = 0;
        Contents contents;
        std::shared_ptr<const Derivation> derivation;  ///< Null where the contents are all that is needed.
        bool isSpoiled = false;                        ///< A launch has stored NaNs or infinities in it.
        bool isReplayable = false;
        bool isNeeded = false;

        [[nodiscard]] bool canBeHad() const { return isReplayable || contents; }
    };
    /// The order of a version or a derivation, and a rank among the actions for it.
    using Turn = std::pair<std::uint64_t, std::size_t>;

    void gather(const VersionPointer& last) {
        for (std::vector open{last}; !open.empty();) {
            const VersionPointer version = std::move(open.back());
            open.pop_back();
            if (known_.contains(version->order)) {
                continue;
            }
            Known& known = known_[version->order] = {version->storage, contentsOf(version)};
            known.isSpoiled = known.contents && classesOfOutput(version->output, *known.contents) != 0;
            const bool isFinite = version != last && known.contents && !known.isSpoiled;
            if (const Model model; !isFinite && version->derivation) {
                known.derivation = version->derivation;
                for (const DerivationInput& input : known.derivation->inputs) {
                    input.version ? open.push_back(input.version) : void();
                }
            }
        }
    }

    bool canReplay(const Derivation& derivation, const Known& result) const {
        const auto isThere = [&](const DerivationInput& input) {
            return !input.isRead || known_.at(input.version->order).canBeHad();
        };
        return std::ranges::all_of(derivation.inputs, isThere) &&
               (derivation.action != Derivation::Action::HostWrite || result.contents);
    }

    /// What a command has not overwritten is still there after it, so its result can stand for what was before.
    RecordedBuffer standInFor(const DerivationInput& input) const {
        const VersionPointer result = input.result.lock();
        const auto known = result ? known_.find(result->order) : known_.end();
        if (known != known_.end() && known->second.contents) {
            return *known->second.contents;
        }
        return harmlessContentsFor(input);
    }

    void plan(const Known& result) {
        const Derivation& derivation = *result.derivation;
        const std::vector<DerivationInput>& inputs = derivation.inputs;
        const Turn own{derivation.order, inputs.size()};
        if (actions_.contains(own)) {
            return;
        }
        for (std::size_t index = 0; index < inputs.size(); ++index) {
            const DerivationInput& input = inputs[index];
            const auto isSameAndRead = [&](const DerivationInput& other) {
                return other.storage == input.storage && other.isRead;
            };
            if (input.version && known_.at(input.version->order).canBeHad()) {
                known_.at(input.version->order).isNeeded = true;
            } else if (input.storage != 0 && std::ranges::none_of(inputs, isSameAndRead)) {
                actions_.emplace(Turn{derivation.order, index}, ContentsStep{input.storage, standInFor(input)});
            }
        }
        actions_.emplace(own, actionOf(derivation, result));
    }

    LineageStep::Action actionOf(const Derivation& derivation, const Known& result) {
        const std::vector<DerivationInput>& inputs = derivation.inputs;
        const Span target = inputs.front().span;
        if (derivation.action == Derivation::Action::Copy) {
            return Transfer{.direction = Transfer::Direction::Copy,
                            .buffer = result.storage,
                            .offset = target.begin,
                            .source = {inputs.back().storage, inputs.back().span.begin, target.size()}};
        }
        if (derivation.action == Derivation::Action::HostWrite) {
            const auto written = std::span(result.contents->contents.bytes).subspan(target.begin, target.size());
            return Transfer{.direction = Transfer::Direction::Write,
                            .buffer = result.storage,
                            .bytes = {written.begin(), written.end()},
                            .offset = target.begin};
        }
        kernels.insert(derivation.kernel);
        LaunchStep step{derivation.kernel->launched, {}, derivation.range, derivation.number};
        std::ranges::transform(inputs, step.kernel->signature.parameters, std::back_inserter(step.bindings), bindingOf);
        return step;
    }

    std::uint64_t last_;
    std::map<std::uint64_t, Known> known_;  ///< By the order of the version.
    std::map<Turn, LineageStep::Action> actions_;
};

}  // namespace

NonFiniteSighting recordVersion(const VersionPointer& version) {
    const FloatOutput& output = version->output;
    Parameter parameter = withStoredType(output.kernel->launched->signature.parameters[output.parameter]);
    if (output.pixel) {
        parameter.type = {.spelling = output.pixel->name(), .element = output.pixel, .size = output.pixel->size()};
    }
    NonFiniteSighting sighting{.output = parameter.name};
    VersionRecorder recorder(version);
    const StepPointer last = recorder.lastStep();
    if (!last) {
        sighting.data = {.kernel = output.kernel->launched->identity,
                         .obstacle = "the data from which they were computed is gone, or too large to copy"};
        return sighting;
    }
    const Delivery delivery{.storage = version->storage,
                            .storageSize = version->size,
                            .lineage = {.last = last, .kernel = output.kernel->launched, .isComputed = true}};
    sighting.data = recordLineage({{std::make_shared<const Delivery>(delivery), output.span}},
                                  bufferLike(parameter, output.span.size()));
    sighting.startsTooLate = recorder.startsTooLate;
    std::ranges::transform(recorder.kernels, std::back_inserter(sighting.kernels),
                           [](const FloatKernel* kernel) { return kernel->launched->identity; });
    return sighting;
}

}  // namespace clcheck::layer
