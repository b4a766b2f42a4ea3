#include "cases/read/match_arguments.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/support/nearest_name.hpp"

namespace clcheck {
namespace {

bool suitsParameter(const ArgumentSpec& argument, ParameterKind kind) {
    const auto* buffer = std::get_if<BufferSpec>(&argument.form);
    const bool isMemory = buffer != nullptr || std::holds_alternative<AliasSpec>(argument.form);
    switch (kind) {
        case ParameterKind::Value:
            // `values` and `file` serve for a vector or a struct too.
            return std::holds_alternative<ValueSpec>(argument.form) ||
                   (buffer != nullptr && buffer->role == Role::In && buffer->contents &&
                    !std::holds_alternative<Generated>(buffer->contents->source));
        case ParameterKind::Buffer:
            return isMemory || std::holds_alternative<NullSpec>(argument.form);
        case ParameterKind::Image:
            return isMemory;
        case ParameterKind::Local:
            return std::holds_alternative<LocalSpec>(argument.form);
        case ParameterKind::Sampler:
            return std::holds_alternative<SamplerSpec>(argument.form);
        default:
            return false;
    }
}

std::string adviceFor(const Parameter& parameter) {
    const auto advice = [&](std::string_view sort, std::string_view example) {
        return fmt::format("the kernel takes {}, as in {} = {}", sort, parameter.name, example);
    };
    switch (parameter.kind) {
        case ParameterKind::Value:
            return advice(fmt::format("a `{}` by value", parameter.type.spelling),
                          parameter.type.element ? "1" : "{ value = { FIELD = 1 } }");
        case ParameterKind::Buffer:
            return advice("a buffer", parameter.isWritten ? R"({ shape = 64, role = "out" })" : "{ shape = 64 }");
        case ParameterKind::Image:
            return advice("an image", R"({ type = "float4", shape = [48, 64] })");
        case ParameterKind::Local:
            return advice("__local memory", "{ local = 256 }");
        case ParameterKind::Sampler:
            return advice("a sampler", R"({ sampler = { filter = "nearest" } })");
        default:
            return fmt::format("a case cannot pass a `{}`", parameter.type.spelling);
    }
}

class ArgumentMatcher {
public:
    ArgumentMatcher(const Variant& variant, const std::vector<KernelSignature>& signatures)
        : variant_(variant), signatures_(signatures) {}

    std::vector<std::vector<const ArgumentSpec*>> match() {
        std::vector<std::vector<const ArgumentSpec*>> matches(signatures_.size());
        for (std::size_t launch = 0; launch < matches.size(); ++launch) {
            for (const auto& parameter : signatures_[launch].parameters) {
                matches[launch].push_back(take(variant_.launches[launch], parameter.name));
            }
        }
        for (const CopySpec& copy : variant_.copies) {
            used_.insert(
                {findArgument(variant_.arguments, copy.from.buffer), findArgument(variant_.arguments, copy.to)});
        }
        for (const auto& launch : variant_.launches) {
            refuseLeftovers(launch.arguments);
        }
        refuseLeftovers(variant_.arguments);
        for (std::size_t launch = 0; launch < matches.size(); ++launch) {
            for (std::size_t index = 0; index < matches[launch].size(); ++index) {
                requireSuitable(matches[launch][index], launch, signatures_[launch].parameters[index]);
            }
        }
        return matches;
    }

private:
    const ArgumentSpec* take(const LaunchSpec& launch, const std::string& name) {
        parameterNames_.push_back(name);
        const ArgumentSpec* found = findArgument(launch.arguments, name);
        found = found != nullptr ? found : findArgument(variant_.arguments, name);
        if (found == nullptr) {
            missing_.push_back(name);
            return nullptr;
        }
        used_.insert(found);
        if (const auto* alias = std::get_if<AliasSpec>(&found->form)) {
            used_.insert(findArgument(variant_.arguments, alias->buffer));
        }
        return found;
    }

    void refuseLeftovers(const std::vector<ArgumentSpec>& arguments) const {
        for (const auto& argument : arguments) {
            if (used_.contains(&argument) || variant_.use != VariantUse::Subject) {
                continue;
            }
            const std::string hint = suggestName(argument.name, missing_.empty() ? parameterNames_ : missing_);
            const auto* buffer = std::get_if<BufferSpec>(&argument.form);
            const bool isOutput = buffer != nullptr && (buffer->role == Role::Out || buffer->role == Role::InOut);
            const bool looksMisspelt = !missing_.empty() && hint.ends_with('?');
            if (!argument.isShared || isOutput || looksMisspelt) {
                const std::string remedy =
                    fmt::format("take it from the variant '{}' with {} = false", variant_.name, argument.name);
                argument.place.fail(fmt::format(
                    "{} no parameter '{}'; {}",
                    signatures_.size() == 1 ? "the kernel " + signatures_[0].name + " has" : "the kernels have",
                    argument.name, argument.isShared && missing_.empty() ? remedy : hint));
            }
        }
    }

    void requireSuitable(const ArgumentSpec* argument, std::size_t launch, const Parameter& parameter) const {
        if (argument == nullptr) {
            variant_.launches[launch].argumentsPlace.fail(
                fmt::format("[args] has no entry for the parameter '{}' of {}; {}", parameter.name,
                            signatures_[launch].name, adviceFor(parameter)));
        }
        if (!suitsParameter(*argument, parameter.kind)) {
            argument->place.fail(fmt::format("{}: {}", argument->name, adviceFor(parameter)));
        }
    }

    const Variant& variant_;
    const std::vector<KernelSignature>& signatures_;
    std::set<const ArgumentSpec*> used_;
    std::vector<std::string> parameterNames_;
    std::vector<std::string> missing_;
};

}  // namespace

std::vector<std::vector<const ArgumentSpec*>> matchArguments(const Variant& variant,
                                                             const std::vector<KernelSignature>& signatures) {
    return ArgumentMatcher(variant, signatures).match();
}

const ArgumentSpec* findArgument(const std::vector<ArgumentSpec>& arguments, const std::string& name) {
    const auto found = std::find_if(arguments.begin(), arguments.end(), [&](const auto& a) { return a.name == name; });
    return found == arguments.end() ? nullptr : &*found;
}

}  // namespace clcheck
