#include "cases/read/make_recording.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "cases/data/input_file.hpp"
#include "cases/data/literal_elements.hpp"
#include "cases/read/make_transfers.hpp"
#include "cases/read/match_arguments.hpp"
#include "core/support/nearest_name.hpp"
#include "core/support/text.hpp"

namespace clcheck {
namespace {

HostValue makeHostValue(const ArgumentSpec& argument, const ValueType& kernelType) {
    const auto* asBuffer = std::get_if<BufferSpec>(&argument.form);
    ValueSpec spec =
        asBuffer != nullptr ? ValueSpec{asBuffer->type, *asBuffer->contents} : std::get<ValueSpec>(argument.form);
    const auto element = spec.type ? ElementLayout::of(*spec.type) : ElementLayout::of(kernelType);
    if (auto* numbers = std::get_if<std::vector<Number>>(&spec.contents.source); numbers && numbers->size() == 1) {
        numbers->resize(element.slots.size(), Number{numbers->front()});
    }
    return spec.contents.place.blame(argument.name, [&] {
        Elements elements = literalElements(spec.contents, element, {1});
        if (elements.bytes.size() != element.size) {
            throw Error(fmt::format("the kernel takes one `{}` by value, not {}", element.name,
                                    grouped(elements.bytes.size() / element.size)));
        }
        const Shape shape = element.type ? Shape{1} : Shape{1, element.size};
        return HostValue{
            argument.name, element, {element.type.value_or(ElementType{}), shape, std::move(elements.bytes)}};
    });
}

/// The type that C gives a literal, for a number that no parameter gives a type to.
std::optional<ElementType> typeOfLiteral(const ValueSpec& spec) {
    const auto* numbers = std::get_if<std::vector<Number>>(&spec.contents.source);
    if (spec.type || numbers == nullptr || numbers->size() != 1) {
        return spec.type;
    }
    const Number number = numbers->front();
    if (number != std::floor(number) || std::fabs(number) >= 0x1p63L) {
        return ElementType{std::fabs(number) <= rangeOf(Scalar::Float).high ? Scalar::Float : Scalar::Double};
    }
    return ElementType{std::fabs(number) < 0x1p31L ? Scalar::Int : Scalar::Long};
}

Range rangeOfLaunch(const LaunchSpec& spec, const KernelSignature& kernel) {
    Range range{.dimensions = static_cast<unsigned>(spec.global.size())};
    std::copy(spec.global.begin(), spec.global.end(), range.global.begin());
    std::copy(spec.offset.begin(), spec.offset.end(), range.offset.begin());
    if (const Shape& local = spec.local.empty() ? kernel.requiredGroupSize : spec.local; !local.empty()) {
        range.local = {1, 1, 1};
        std::copy(local.begin(), local.end(), range.local->begin());
    }
    return range;
}

class RecordingMaker {
public:
    RecordingMaker(const Variant& variant, std::size_t largestBuffer)
        : variant_(variant), largestBuffer_(largestBuffer) {}

    Recording make(const std::vector<KernelSignature>& signatures) {
        const auto matches = matchArguments(variant_, signatures);
        forEachMatch(signatures, matches, [&](std::size_t, const ArgumentSpec& argument, const Parameter& parameter) {
            const auto* alias = std::get_if<AliasSpec>(&argument.form);
            // The parameter of an entry's own name has the first say in its type.
            if (alias != nullptr) {
                takers_.emplace(findArgument(variant_.arguments, alias->buffer), &parameter);
            } else {
                takers_[&argument] = &parameter;
            }
        });
        shareTakersAlongCopies();
        for (const auto& argument : variant_.arguments) {
            addEntry(argument);
        }
        for (const auto& signature : signatures) {
            recording_.launches.push_back(
                {.signature = signature,
                 .range = rangeOfLaunch(variant_.launches[recording_.launches.size()], signature)});
        }
        forEachMatch(signatures, matches, [&](std::size_t launch, const auto& argument, const auto& parameter) {
            const Binding& binding = recording_.launches[launch].bindings.emplace_back(bind(argument, parameter));
            if (const auto* part = std::get_if<BufferBinding>(&binding); part != nullptr && parameter.isWritten) {
                auto& writers = recording_.buffers[part->buffer].writers;
                if (writers.empty() || writers.back() != launch) {
                    writers.push_back(launch);
                }
            }
        });
        addCopies(variant_, recording_);
        addReads();
        return std::move(recording_);
    }

private:
    /// An entry that only copies use is of the same sort as the one at their other end.
    void shareTakersAlongCopies() {
        for (const CopySpec& copy : variant_.copies) {
            const ArgumentSpec* from = findArgument(variant_.arguments, copy.from.buffer);
            const ArgumentSpec* to = findArgument(variant_.arguments, copy.to);
            for (const auto& [known, other] : {std::pair(from, to), {to, from}}) {
                if (const auto taker = takers_.find(known); taker != takers_.end()) {
                    takers_.emplace(other, taker->second);
                }
            }
        }
    }

    void addReads() {
        for (std::size_t index = 0; index < recording_.buffers.size(); ++index) {
            const RecordedBuffer& buffer = recording_.buffers[index];
            // The reference has yet to say which intermediate buffers it fills.
            if (buffer.isOutput() || !buffer.save.empty() ||
                (!variant_.reference.empty() && buffer.mayBeFilledByReference())) {
                recording_.transfers.push_back({Transfer::Direction::Read, index, recording_.launches.size()});
            }
        }
    }

    template <typename Action>
    static void forEachMatch(const std::vector<KernelSignature>& signatures,
                             const std::vector<std::vector<const ArgumentSpec*>>& matches, const Action& action) {
        for (std::size_t launch = 0; launch < matches.size(); ++launch) {
            for (std::size_t index = 0; index < matches[launch].size(); ++index) {
                action(launch, *matches[launch][index], signatures[launch].parameters[index]);
            }
        }
    }

    [[nodiscard]] const Parameter* takerOf(const ArgumentSpec& argument) const {
        const auto taker = takers_.find(&argument);
        return taker == takers_.end() ? nullptr : taker->second;
    }

    [[nodiscard]] BufferRequest requestFor(const ArgumentSpec& argument) const {
        return {argument, takerOf(argument), variant_.seed, largestBuffer_,
                [this](const std::string& name) { return extentOf(name); }};
    }

    [[nodiscard]] BufferExtent extentOf(const std::string& name) const {
        const ArgumentSpec* target = findArgument(variant_.arguments, name);
        if (target == nullptr) {
            std::vector<std::string> names;
            std::ranges::transform(variant_.arguments, std::back_inserter(names),
                                   [](const ArgumentSpec& argument) { return argument.name; });
            throw Error(fmt::format("[args] has no buffer '{}'; {}", name, suggestName(name, names)));
        }
        if (const auto* part = std::get_if<AliasSpec>(&target->form)) {
            const BufferExtent whole = extentOf(part->buffer);
            const std::size_t stored = whole.rows * whole.pitch;
            const std::size_t size =
                std::max<std::size_t>(part->size.value_or(stored - std::min(part->offset, stored)), 1);
            return size == stored ? whole : BufferExtent{1, size, size};
        }
        const Parameter* taker = takerOf(*target);
        if (!std::holds_alternative<BufferSpec>(target->form) ||
            (taker != nullptr && taker->kind == ParameterKind::Value)) {
            throw Error(
                fmt::format("'{}' is no buffer, so nothing lies in it; for numbers up to a limit, use 'range'", name));
        }
        return measureBuffer(requestFor(*target));
    }

    /// What this variant's kernel leaves unused is still made if its type is known, since the reference may read it.
    void addEntry(const ArgumentSpec& argument) {
        const Parameter* parameter = takerOf(argument);
        const auto* buffer = std::get_if<BufferSpec>(&argument.form);
        const auto* value = std::get_if<ValueSpec>(&argument.form);
        if (parameter != nullptr && parameter->kind == ParameterKind::Value) {
            recording_.values.push_back(makeHostValue(argument, parameter->type));
        } else if (buffer != nullptr && (parameter != nullptr || buffer->type)) {
            recording_.buffers.push_back(makeBuffer(requestFor(argument)));
        } else if (value != nullptr && typeOfLiteral(*value)) {
            recording_.values.push_back(makeHostValue(argument, {.element = typeOfLiteral(*value)}));
        }
    }

    Binding bind(const ArgumentSpec& argument, const Parameter& parameter) {
        if (parameter.kind == ParameterKind::Value) {
            return makeHostValue(argument, parameter.type);
        }
        if (const auto* local = std::get_if<LocalSpec>(&argument.form)) {
            return *local;
        }
        if (const auto* sampler = std::get_if<SamplerSpec>(&argument.form)) {
            return *sampler;
        }
        if (std::holds_alternative<NullSpec>(argument.form)) {
            return NullSpec{};
        }
        const auto* alias = std::get_if<AliasSpec>(&argument.form);
        return argument.place.blame(
            argument.name, [&] { return bindBuffer(alias != nullptr ? *alias : AliasSpec{argument.name}, parameter); });
    }

    BufferBinding bindBuffer(const AliasSpec& alias, const Parameter& parameter) {
        auto& buffers = recording_.buffers;
        const auto buffer =
            std::find_if(buffers.begin(), buffers.end(), [&](const auto& each) { return each.name == alias.buffer; });
        if (buffer == buffers.end() || buffer->image.has_value() != (parameter.kind == ParameterKind::Image)) {
            throw Error(fmt::format("'{}' is passed to parameters of different sorts", alias.buffer));
        }
        if (buffer->location.line == 0 || parameter.isWritten) {
            buffer->location = parameter.location;
        }
        return partOf(buffers, static_cast<std::size_t>(buffer - buffers.begin()), alias);
    }

    const Variant& variant_;
    std::size_t largestBuffer_;
    std::map<const ArgumentSpec*, const Parameter*> takers_;
    Recording recording_;
};

}  // namespace

const KernelSignature& chooseKernel(const LaunchSpec& launch, const std::vector<KernelSignature>& kernels) {
    std::vector<std::string> names;
    for (const auto& kernel : kernels) {
        if (kernel.name == launch.kernel || (launch.kernel.empty() && kernels.size() == 1)) {
            return kernel;
        }
        names.push_back(kernel.name);
    }
    const std::string& source = launch.sources.front();
    if (kernels.empty()) {
        launch.place.fail(fmt::format("{} holds no kernel", source));
    }
    if (launch.kernel.empty()) {
        launch.place.fail(fmt::format(R"({} holds {} kernels, so the case needs kernel = "NAME"; {})", source,
                                      kernels.size(), suggestName("", names)));
    }
    launch.place.fail(
        fmt::format("{} has no kernel '{}'; {}", source, launch.kernel, suggestName(launch.kernel, names)));
}

VariantPrograms::VariantPrograms(const Variant& variant) {
    std::map<std::pair<std::vector<std::string>, std::string>, std::size_t> numbers;
    for (const LaunchSpec& launch : variant.launches) {
        const auto [known, isNew] = numbers.try_emplace({launch.sources, launch.options}, programs.size());
        RecordedProgram& program = isNew ? programs.emplace_back() : programs[known->second];
        for (const std::string& path : std::span(launch.sources).subspan(program.source.size())) {
            program.source.push_back(
                {path, launch.place.blame("source", [&] { return readTextFile(path); }), launch.options});
            if (program.source.back().text.empty()) {
                launch.place.fail(path + " is empty");
            }
        }
        program.kernels.push_back(launch.kernel);
        ofLaunch.push_back(known->second);
    }
}

Recording makeRecording(const Variant& variant, const std::vector<KernelSignature>& signatures,
                        std::size_t largestBuffer, const VariantPrograms* sources) {
    Recording recording = RecordingMaker(variant, largestBuffer).make(signatures);
    if (sources != nullptr) {
        recording.programs = sources->programs;
        for (std::size_t index = 0; index < recording.launches.size(); ++index) {
            recording.launches[index].program = sources->ofLaunch[index];
        }
    }
    return recording;
}

}  // namespace clcheck
