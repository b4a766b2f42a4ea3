#include "cases/read/workload.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "cases/data/literal_elements.hpp"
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

class WorkloadMaker {
public:
    WorkloadMaker(const Variant& variant, std::size_t largestBuffer)
        : variant_(variant), largestBuffer_(largestBuffer) {}

    Workload make(const std::vector<KernelSignature>& signatures) {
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
        for (const auto& argument : variant_.arguments) {
            addEntry(argument);
        }
        for (const auto& signature : signatures) {
            workload_.launches.push_back({signature});
        }
        forEachMatch(signatures, matches, [&](std::size_t launch, const auto& argument, const auto& parameter) {
            const Binding& binding = workload_.launches[launch].bindings.emplace_back(bind(argument, parameter));
            if (const auto* part = std::get_if<BufferBinding>(&binding); part != nullptr && parameter.isWritten) {
                auto& writers = workload_.buffers[part->buffer].writers;
                if (writers.empty() || writers.back() != launch) {
                    writers.push_back(launch);
                }
            }
        });
        return std::move(workload_);
    }

private:
    template <typename Action>
    static void forEachMatch(const std::vector<KernelSignature>& signatures,
                             const std::vector<std::vector<const ArgumentSpec*>>& matches, const Action& action) {
        for (std::size_t launch = 0; launch < matches.size(); ++launch) {
            for (std::size_t index = 0; index < matches[launch].size(); ++index) {
                action(launch, *matches[launch][index], signatures[launch].parameters[index]);
            }
        }
    }

    /// What this variant's kernel leaves unused is still made if its type is known, since the reference may read it.
    void addEntry(const ArgumentSpec& argument) {
        const auto taker = takers_.find(&argument);
        const Parameter* parameter = taker == takers_.end() ? nullptr : taker->second;
        const auto* buffer = std::get_if<BufferSpec>(&argument.form);
        const auto* value = std::get_if<ValueSpec>(&argument.form);
        if (parameter != nullptr && parameter->kind == ParameterKind::Value) {
            workload_.values.push_back(makeHostValue(argument, parameter->type));
        } else if (buffer != nullptr && (parameter != nullptr || buffer->type)) {
            workload_.buffers.push_back(makeHostBuffer({argument, parameter, variant_.seed, largestBuffer_}));
        } else if (value != nullptr && typeOfLiteral(*value)) {
            workload_.values.push_back(makeHostValue(argument, {.element = typeOfLiteral(*value)}));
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
        auto& buffers = workload_.buffers;
        const auto buffer =
            std::find_if(buffers.begin(), buffers.end(), [&](const auto& each) { return each.name == alias.buffer; });
        if (buffer == buffers.end() || buffer->image.has_value() != (parameter.kind == ParameterKind::Image)) {
            throw Error(fmt::format("'{}' is passed to parameters of different sorts", alias.buffer));
        }
        const std::size_t size = buffer->element.size;
        const std::size_t count = buffer->byteCount / size;
        const std::size_t length = alias.size.value_or(count - std::min(alias.offset, count));
        if (length == 0 || length > count || alias.offset > count - length || (buffer->image && length != count)) {
            throw Error(buffer->image
                            ? "an image is passed whole"
                            : fmt::format("{} from {} on do not lie in '{}', which has {}", counted(length, "element"),
                                          grouped(alias.offset), alias.buffer, grouped(count)));
        }
        if (buffer->location.line == 0 || parameter.isWritten) {
            buffer->location = parameter.location;
        }
        return {static_cast<std::size_t>(buffer - buffers.begin()), alias.offset * size, length * size};
    }

    const Variant& variant_;
    std::size_t largestBuffer_;
    std::map<const ArgumentSpec*, const Parameter*> takers_;
    Workload workload_;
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

Workload makeWorkload(const Variant& variant, const std::vector<KernelSignature>& signatures,
                      std::size_t largestBuffer) {
    return WorkloadMaker(variant, largestBuffer).make(signatures);
}

}  // namespace clcheck
