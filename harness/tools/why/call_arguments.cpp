#include "tools/why/call_arguments.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "core/support/source_tokens.hpp"

namespace clcheck {
namespace {

using suspects::CallPart;

std::optional<std::size_t> positionOf(std::string_view function, CallPart part, bool isPython) {
    struct Position {
        std::string_view function;
        CallPart part;
        std::size_t index;
    };
    static constexpr auto positions = std::to_array<Position>({
        {"clEnqueueNDRangeKernel", CallPart::GlobalSize, 4},
        {"enqueueNDRangeKernel", CallPart::GlobalSize, 2},
        {"enqueue_nd_range_kernel", CallPart::GlobalSize, 2},
        {"clEnqueueNDRangeKernel", CallPart::LocalSize, 5},
        {"enqueueNDRangeKernel", CallPart::LocalSize, 3},
        {"enqueue_nd_range_kernel", CallPart::LocalSize, 3},
        {"EnqueueArgs", CallPart::GlobalSize, 1},
        {"EnqueueArgs", CallPart::LocalSize, 2},
        {"clSetKernelArg", CallPart::Value, 3},
        {"setArg", CallPart::Value, 1},
        {"clEnqueueReadBuffer", CallPart::ByteCount, 4},
        {"clEnqueueWriteBuffer", CallPart::ByteCount, 4},
        {"clEnqueueCopyBuffer", CallPart::ByteCount, 5},
        {"clEnqueueMapBuffer", CallPart::ByteCount, 5},
        {"clEnqueueFillBuffer", CallPart::ByteCount, 5},
        {"enqueueReadBuffer", CallPart::ByteCount, 3},
        {"enqueueWriteBuffer", CallPart::ByteCount, 3},
        {"enqueueCopyBuffer", CallPart::ByteCount, 4},
        {"enqueueMapBuffer", CallPart::ByteCount, 4},
    });
    const auto* known = std::ranges::find_if(
        positions, [&](const Position& one) { return one.function == function && one.part == part; });
    if (known != positions.end()) {
        return known->index;
    }
    // In pyopencl a kernel is called by its own name, with the queue and then the two sizes.
    if (isPython && (part == CallPart::GlobalSize || part == CallPart::LocalSize)) {
        return part == CallPart::GlobalSize ? 1 : 2;
    }
    return std::nullopt;
}

/// The variable that the part is, or is the address of.
const SourceToken* variableFor(std::span<const SourceToken> tokens, unsigned line, CallPart part, bool isPython) {
    const std::size_t fewestArguments = isPython ? 3 : 0;
    // A compiler may name any line of a call that has several.
    for (std::size_t at = 0; at + 1 < tokens.size() && tokens[at].line <= line; ++at) {
        const auto position = tokens[at].isName() && tokens[at + 1].text == "("
                                  ? positionOf(tokens[at].text, part, isPython)
                                  : std::nullopt;
        const auto arguments =
            position ? argumentsAt(tokens.subspan(at + 1)) : std::vector<std::span<const SourceToken>>();
        if (!position || arguments.size() < std::max(fewestArguments, *position + 1) || arguments.back().empty() ||
            arguments.back().back().line < line) {
            continue;
        }
        const auto argument = arguments[*position];
        const bool isName = argument.size() == 1 || (argument.size() == 2 && argument.front().text == "&");
        return isName && argument.back().isName() ? &argument.back() : nullptr;
    }
    return nullptr;
}

/// As in `size = `, `size[2] = ` or `NDRange size(`.
bool isAssignedAt(std::span<const SourceToken> tokens, std::size_t at) {
    std::size_t next = at + 1;
    if (tokens[next].text == "[") {
        next += argumentsAt(tokens.subspan(next)).front().size() + 2;
    }
    if (next + 1 >= tokens.size() || (at != 0 && tokens[at - 1].text == ".")) {
        return false;
    }
    const bool isDeclared = at != 0 && tokens[at - 1].isName() && tokens[at - 1].line == tokens[at].line;
    return (tokens[next].text == "=" && tokens[next + 1].text != "=") ||
           (isDeclared && (tokens[next].text == "(" || tokens[next].text == "{"));
}

}  // namespace

std::optional<Assignment> findAssignmentFor(const Location& call, CallPart part, const std::string& text) {
    constexpr unsigned farthestLines = 200;
    const SourceLanguage language = languageOfFile(call.file);
    const std::vector<SourceToken> tokens = tokensOfSource(text, language);
    const SourceToken* variable = variableFor(tokens, call.line, part, language == SourceLanguage::Python);
    if (variable == nullptr) {
        return std::nullopt;
    }
    const auto use = static_cast<std::size_t>(variable - tokens.data());
    bool servesOnlyCall = true;
    for (std::size_t at = use; at-- != 0 && tokens[at].line + farthestLines > call.line;) {
        if (tokens[at].text != variable->text) {
            continue;
        }
        if (isAssignedAt(tokens, at)) {
            const auto later =
                std::ranges::find(std::span(tokens).subspan(use + 1), variable->text, &SourceToken::text);
            const auto next = static_cast<std::size_t>(std::to_address(later) - tokens.data());
            servesOnlyCall = servesOnlyCall && (next + 1 >= tokens.size() || isAssignedAt(tokens, next));
            return Assignment{
                std::string(variable->text),
                {call.file, tokens[at].line, tokens[at].column, static_cast<unsigned>(variable->text.size())},
                servesOnlyCall};
        }
        servesOnlyCall = false;
    }
    return std::nullopt;
}

}  // namespace clcheck
