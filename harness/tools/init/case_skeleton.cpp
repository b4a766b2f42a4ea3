#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "cases/write/toml_values.hpp"
#include "core/support/error.hpp"
#include "tools/init/guess/case_guess.hpp"
#include "tools/init/skeleton.hpp"

namespace clcheck {
namespace {

std::string commented(const std::string& key, const std::string& value, const std::string& comment) {
    return fmt::format("{} = {}{}{}\n", tomlKey(key), value, comment.empty() ? "" : "  # ", comment);
}

template <typename Items, typename Format>
std::string listOf(const Items& items, const Format& format) {
    std::vector<std::string> texts;
    std::ranges::transform(items, std::back_inserter(texts), format);
    return fmt::format("[{}]", fmt::join(texts, ", "));
}

class CaseDraft {
public:
    CaseDraft(const SkeletonRequest& request, const KernelOutline& outline)
        : request_(request), guess_(request.kernel, outline) {
        guessGroup(guess_);
        guessLoadedValues(guess_);
        guessLaunch(guess_);
        guessLoadedIndices(guess_);
        guessParams(guess_);
        guessBuffers(guess_);
    }

    [[nodiscard]] CaseSkeleton write() const {
        std::string text =
            "# A first draft, guessed from how the kernel uses its parameters: make it what your program does.\n";
        text += fmt::format("source = {}\nkernel = {}\n", tomlString(request_.sourcePath),
                            tomlString(request_.kernel.name));
        text += request_.options.empty() ? "# options = \"-DTILE=16\"\n"
                                         : "options = " + tomlString(request_.options) + "\n";
        text += "\n# Until there is a reference, only the checks run. Write it, then take the # off the next line.\n";
        text += "# reference = " + tomlString(request_.referencePath) + "\n\n";
        text += launch() + "\n" + markers() + "\n";
        text +=
            "# 'clcheck explore' tries other values. To limit them: n = { value = 64, range = [4, 512], multiple_of = "
            "4 }\n";
        text += "[params]\n" + params() + "\n";
        text +=
            "# One entry per parameter. A buffer's type is the one that the host uses; its role is in, out, inout or\n"
            "# scratch; its contents are random, unless you give fill, values or file.\n[args]\n";
        return {text + arguments(true), launch() + params() + arguments(false)};
    }

private:
    [[nodiscard]] std::string launch() const {
        const auto value = [](const std::string& size) {
            return std::ranges::all_of(size, ::isdigit) ? size : tomlString(size);
        };
        return commented("global", listOf(guess_.global, value), guess_.globalReason) +
               (guess_.local.empty() ? ""
                                     : commented("local", listOf(guess_.local, init::tomlValueOf), guess_.localReason));
    }

    [[nodiscard]] std::string markers() const {
        std::vector<std::string> guessed{"global"};
        guessed.insert(guessed.end(), !guess_.local.empty() && request_.kernel.requiredGroupSize.empty() ? 1 : 0,
                       "local");
        std::vector<std::string> blind;
        int number = 0;
        for (const Parameter& parameter : request_.kernel.parameters) {
            const auto buffer = guess_.buffers.find(number++);
            (buffer != guess_.buffers.end() && buffer->second.isBlind ? blind : guessed).push_back(parameter.name);
        }
        return "# A finding that may come from one of these says so, and unwritten output is only a warning. Take a "
               "name out\n"
               "# once it is what your program does, or delete the line.\n" +
               commented("guessed", listOf(guessed, tomlString), "") +
               (blind.empty() ? ""
                              : commented("guessed_blindly", listOf(blind, tomlString),
                                          "an overrun of these is only a warning too"));
    }

    [[nodiscard]] std::string params() const {
        std::string text;
        for (const init::GuessedParam& param : guess_.params) {
            if (param.follows) {
                text += commented(param.name, init::tomlValueOf(*param.follows), param.reason);
            } else if (param.role != init::ParamRole::Other) {
                text += freeParam(param);
            }
        }
        return text;
    }

    [[nodiscard]] std::string freeParam(const init::GuessedParam& param) const {
        std::string limits = param.multipleOf != 1 ? ", multiple_of = " + init::tomlValueOf(param.multipleOf) : "";
        std::string reason = param.reason;
        if (param.most != 0) {
            limits += fmt::format(", range = [1, {}]", param.most);
            reason += fmt::format("; the kernel has room for {}", param.most);
        } else if (param.role == init::ParamRole::Group && guess_.needsGroups) {
            limits += ", power_of_two = true";
        }
        if (param.startsAtMultiple != 1) {
            reason += fmt::format("; the kernel seems to need a multiple of {}", param.startsAtMultiple.text());
        }
        const std::string value = std::to_string(guess_.values.at(param.name));
        return commented(param.name, limits.empty() ? value : fmt::format("{{ value = {}{} }}", value, limits), reason);
    }

    /// `withParams` also gives the scalars that only pass a param on.
    [[nodiscard]] std::string arguments(bool withParams) const {
        std::string text;
        int number = -1;
        for (const Parameter& parameter : request_.kernel.parameters) {
            const auto buffer = guess_.buffers.find(++number);
            const auto scalar = guess_.symbols.scalars.find(number);
            const auto param = scalar == guess_.symbols.scalars.end()
                                   ? guess_.params.end()
                                   : std::ranges::find(guess_.params, scalar->second, &init::GuessedParam::name);
            if (buffer != guess_.buffers.end()) {
                text += memoryLine(parameter, buffer->second);
            } else if (param == guess_.params.end() || (param->role == init::ParamRole::Other && !param->follows)) {
                text += commented(parameter.name, otherEntry(parameter), "");
            } else if (withParams) {
                text += commented(parameter.name, tomlString(param->name), "");
            }
        }
        return text;
    }

    [[nodiscard]] std::string memoryLine(const Parameter& parameter, const init::GuessedBuffer& buffer) const {
        if (parameter.kind == ParameterKind::Local) {
            return commented(parameter.name, fmt::format("{{ local = {} }}", init::tomlValueOf(buffer.shape.front())),
                             "bytes" + (buffer.reason.empty() ? "" : "; " + buffer.reason));
        }
        const auto type =
            parameter.kind == ParameterKind::Image ? guessPixel(request_, parameter) : parameter.type.element;
        std::vector<std::string> keys(type ? 1 : 0, fmt::format("type = \"{}\"", type.value_or(ElementType{}).name()));
        keys.push_back("shape = " + (buffer.shape.size() == 1 ? init::tomlValueOf(buffer.shape.front())
                                                              : listOf(buffer.shape, init::tomlValueOf)));
        if (buffer.pitch) {
            keys.push_back("pitch = " + init::tomlValueOf(*buffer.pitch));
        }
        if (buffer.role != Role::In) {
            keys.emplace_back(buffer.role == Role::Out ? R"(role = "out")" : R"(role = "inout")");
        }
        if (parameter.kind == ParameterKind::Image && buffer.role != Role::Out && !isFloating(type->scalar)) {
            keys.emplace_back("range = [1, 100]");
        }
        keys.insert(keys.end(), buffer.contents.begin(), buffer.contents.end());
        return commented(parameter.name, fmt::format("{{ {} }}", fmt::join(keys, ", ")), buffer.reason);
    }

    static std::string otherEntry(const Parameter& parameter) {
        if (parameter.kind == ParameterKind::Sampler) {
            return R"({ sampler = { normalized = false, addressing = "clamp_to_edge", filter = "nearest" } })";
        }
        if (parameter.kind != ParameterKind::Value) {
            throw Error(fmt::format("a case cannot pass the `{}` {}", parameter.type.spelling, parameter.name));
        }
        const auto sample = [](ElementType type) { return isFloating(type.scalar) ? "0.5" : "1"; };
        if (parameter.type.element) {
            return sample(*parameter.type.element);
        }
        std::vector<std::string> fields;
        std::ranges::transform(parameter.type.fields, std::back_inserter(fields),
                               [&](const Field& field) { return tomlKey(field.name) + " = " + sample(field.type); });
        return fmt::format("{{ value = {{ {} }} }}", fmt::join(fields, ", "));
    }

    const SkeletonRequest& request_;
    init::CaseGuess guess_;
};

}  // namespace

CaseSkeleton caseSkeleton(const SkeletonRequest& request) try {
    return CaseDraft(request, request.outline).write();
} catch (const Error&) {
    // Indices too wild to be multiplied out tell nothing.
    return CaseDraft(request, {}).write();
}

Role guessRole(const Parameter& parameter) {
    if (!parameter.isWritten) {
        return Role::In;
    }
    return parameter.isRead ? Role::InOut : Role::Out;
}

ElementType guessPixel(const SkeletonRequest& request, const Parameter& image) {
    const std::string& source = request.sourceText;
    std::size_t start = 0;
    for (unsigned line = 1; line < request.kernel.location.line && source.find('\n', start) != std::string::npos;
         ++line) {
        start = source.find('\n', start) + 1;
    }
    std::string text = source.substr(start, source.find("kernel void", source.find('{', start)) - start);
    std::erase_if(text, [](unsigned char letter) { return std::isspace(letter) != 0; });
    const auto calls = [&](const char* suffix) {
        return text.find(fmt::format("_image{}({},", suffix, image.name)) != std::string::npos;
    };
    return {calls("ui") ? Scalar::UInt : calls("i") ? Scalar::Int : Scalar::Float, 4};
}

}  // namespace clcheck
