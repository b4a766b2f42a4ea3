#include "tools/init/launch_guess.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

namespace clcheck {
namespace {

enum class SizeName { None, Width, Height, Depth, Stride, Count };

SizeName classifyName(const Parameter& parameter) {
    const auto& type = parameter.type.element;
    if (parameter.kind != ParameterKind::Value || !type || type->lanes != 1 || isFloating(type->scalar)) {
        return SizeName::None;
    }
    std::string name = parameter.name;
    std::transform(name.begin(), name.end(), name.begin(), [](unsigned char letter) { return std::tolower(letter); });
    // A short word must be the whole name; a long one may be a part, as in "srcWidth".
    const auto isOneOf = [&](std::initializer_list<std::string_view> words) {
        return std::any_of(words.begin(), words.end(), [&](std::string_view word) {
            return word.size() < 4 ? name == word : name.find(word) != std::string::npos;
        });
    };
    if (isOneOf({"filter", "kernel", "mask", "window", "radius", "tile", "block", "iter", "steps"})) {
        return SizeName::None;
    }
    if (isOneOf({"stride", "pitch", "step", "lda", "ldb", "ldc"})) {
        return SizeName::Stride;
    }
    if (isOneOf({"width", "w", "cols", "columns", "nx"})) {
        return SizeName::Width;
    }
    if (isOneOf({"height", "h", "rows", "ny"})) {
        return SizeName::Height;
    }
    if (isOneOf({"depth", "nz", "slices"})) {
        return SizeName::Depth;
    }
    const bool isCount = isOneOf({"n", "m", "k", "len", "dim", "count", "size", "length", "total", "elem", "pixels"});
    return isCount || name.starts_with("num") ? SizeName::Count : SizeName::None;
}

/// The text from the kernel's name to the next kernel, without blanks.
std::string compactKernelText(const SkeletonRequest& request) {
    const std::string& source = request.sourceText;
    std::size_t start = 0;
    for (unsigned line = 1; line < request.kernel.location.line && source.find('\n', start) != std::string::npos;
         ++line) {
        start = source.find('\n', start) + 1;
    }
    std::string text = source.substr(start, source.find("kernel void", source.find('{', start)) - start);
    std::erase_if(text, [](unsigned char letter) { return std::isspace(letter) != 0; });
    return text;
}

Shape guessFixedGroup(const KernelSignature& kernel, const std::string& text, std::size_t dimensions) {
    if (!kernel.requiredGroupSize.empty()) {
        return {kernel.requiredGroupSize.begin(), kernel.requiredGroupSize.begin() + static_cast<int>(dimensions)};
    }
    if (text.find("get_local_id") == std::string::npos && text.find("get_group_id") == std::string::npos) {
        return {};
    }
    return Shape(dimensions, dimensions == 1 ? 64 : dimensions == 2 ? 16 : 4);
}

}  // namespace

LaunchGuess guessLaunch(const SkeletonRequest& request) {
    const auto& parameters = request.kernel.parameters;
    const std::string text = compactKernelText(request);
    LaunchGuess guess;
    for (std::size_t axis = 1; axis < 3; ++axis) {
        const auto& required = request.kernel.requiredGroupSize;
        if (text.find(fmt::format("_id({})", axis)) != std::string::npos || (!required.empty() && required[axis] > 1)) {
            guess.dimensions = axis + 1;
        }
    }
    guess.fixedGroup = guessFixedGroup(request.kernel, text, guess.dimensions);

    const auto has = [&](SizeName sort) {
        return std::any_of(parameters.begin(), parameters.end(),
                           [&](const auto& p) { return classifyName(p) == sort; });
    };
    const bool isRectangle =
        has(SizeName::Width) || has(SizeName::Height) || (guess.dimensions > 1 && !has(SizeName::Count));
    guess.axes.assign(guess.dimensions, "n");
    if (isRectangle) {
        guess.axes = {"width", "height", "depth"};
        guess.axes.resize(has(SizeName::Depth) ? 3 : std::max<std::size_t>(guess.dimensions, 2));
    }
    for (const auto& parameter : parameters) {
        const SizeName sort = classifyName(parameter);
        if (sort == SizeName::None || (sort == SizeName::Stride && guess.axes.size() == 1)) {
            continue;
        }
        const std::string total = guess.axes.size() == 3 ? "width * height * depth" : "width * height";
        guess.scalars[parameter.name] = !isRectangle               ? "n"
                                        : sort == SizeName::Height ? "height"
                                        : sort == SizeName::Depth  ? "depth"
                                        : sort == SizeName::Count  ? total
                                                                   : "width";
    }
    return guess;
}

ElementType guessPixel(const SkeletonRequest& request, const Parameter& image) {
    const std::string text = compactKernelText(request);
    const auto calls = [&](const char* suffix) {
        return text.find(fmt::format("_image{}({},", suffix, image.name)) != std::string::npos;
    };
    return {calls("ui") ? Scalar::UInt : calls("i") ? Scalar::Int : Scalar::Float, 4};
}

Role guessRole(const Parameter& parameter) {
    if (!parameter.isWritten) {
        return Role::In;
    }
    return parameter.isRead ? Role::InOut : Role::Out;
}

}  // namespace clcheck
