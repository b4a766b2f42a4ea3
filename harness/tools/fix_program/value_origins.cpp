#include "tools/fix_program/value_origins.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/data/element_type.hpp"
#include "core/support/source_tokens.hpp"
#include "tools/why/call_arguments.hpp"

namespace clcheck::fix {
namespace {

using Tokens = std::span<const SourceToken>;

bool namesNumbers(std::string_view word) {
    static const std::set<std::string_view> words{"size_t",  "unsigned", "enum",  "NDRange", "int32_t", "uint32_t",
                                                  "int64_t", "uint64_t", "int32", "uint32",  "int64",   "uint64",
                                                  "float32", "float64",  "len",   "min",     "max",     "sizeof"};
    return words.contains(word) || parseElementType(word.substr(word.starts_with("cl_") ? 3 : 0));
}

Tokens tokensOfLine(Tokens tokens, unsigned line) {
    return {std::ranges::lower_bound(tokens, line, {}, &SourceToken::line),
            std::ranges::upper_bound(tokens, line, {}, &SourceToken::line)};
}

/// Whether the value at the start of `rest`, up to the end of its statement, calls nothing that may make an object.
bool isArithmetic(Tokens rest) {
    int depth = 0;
    for (std::size_t at = 0; at < rest.size() && depth >= 0; ++at) {
        const SourceToken& token = rest[at];
        if (depth == 0 && (token.text == ";" || token.text == "," || (at != 0 && token.startsLine))) {
            return at != 0;
        }
        const bool isCalled = token.isName() && at + 1 < rest.size() && rest[at + 1].text == "(";
        if (token.isString() || (isCalled && !namesNumbers(token.text))) {
            return false;
        }
        depth += token.nesting();
    }
    return true;
}

/// Follows the conditionals of the preprocessor backwards. The text does not say which branch was compiled, so a value
/// that is set in one may also come from the others.
class Branches {
public:
    /// False once nothing earlier can give the value.
    bool pass(const SourceToken& token, const SourceToken& before) {
        const bool isDirective = before.text == "#" && before.startsLine;
        if (isDirective && token.text == "endif") {
            ++depth_;
        } else if (isDirective && token.text.starts_with("if") && depth_ > 0) {
            --depth_;
        } else if (isDirective && token.text.starts_with("el")) {
            isSetInBranch_ = false;
        }
        return depth_ > 0 || !isSet_;
    }

    void settle() { isSet_ = isSetInBranch_ = true; }
    [[nodiscard]] bool isSettled() const { return isSetInBranch_; }

private:
    int depth_ = 0;
    bool isSet_ = false;
    bool isSetInBranch_ = false;
};

/// The lines that last set the name before `line`; several where its elements are set one by one.
std::vector<unsigned> linesSetting(Tokens tokens, std::string_view name, unsigned line) {
    std::vector<unsigned> lines;
    Branches branches;
    auto at = static_cast<std::size_t>(std::ranges::lower_bound(tokens, line, {}, &SourceToken::line) - tokens.begin());
    while (at-- > 1 && branches.pass(tokens[at], tokens[at - 1])) {
        if (tokens[at].text != name || tokens[at - 1].text == "." || at + 5 >= tokens.size() || branches.isSettled()) {
            continue;
        }
        const bool isDeclared = namesNumbers(tokens[at - 1].text);
        const bool isElement = tokens[at + 1].text == "[" && tokens[at + 3].text == "]";
        const std::size_t sign = at + (isElement ? 4 : (tokens[at + 2].text == "]" ? 3 : 1));
        const bool isAssigned = tokens[sign].text == "=" && tokens[sign + 1].text != "=";
        const bool isConstructed = isDeclared && tokens[sign].nesting() > 0;
        if (isElement && !isDeclared) {
            lines.insert(lines.end(), isAssigned && !tokens[at + 2].isName() ? 1 : 0, tokens[at].line);
        } else if (isAssigned || isConstructed || tokens[at - 1].text == "define") {
            const bool isNumber = isDeclared || isArithmetic(tokens.subspan(sign + (isAssigned ? 1 : 0)));
            lines.insert(lines.end(), isNumber ? 1 : 0, tokens[at].line);
            branches.settle();
        } else if (isDeclared) {
            branches.settle();
        }
    }
    return lines;
}

}  // namespace

std::vector<Note> originsOfValue(const Location& call, suspects::CallPart part, const std::string& text) {
    constexpr std::size_t mostLines = 3;
    const std::vector<SourceToken> tokens = tokensOfSource(text, languageOfFile(call.file));
    std::vector<Note> origins;
    const auto add = [&](std::string_view name, unsigned line, const char* role) {
        if (std::ranges::none_of(origins, [&](const Note& other) { return other.location.line == line; })) {
            origins.push_back(
                {fmt::format("`{}`, which {} line {}, is set here", name, role, call.line), {call.file, line}});
        }
    };
    if (const auto assignment = findAssignmentFor(call, part, text)) {
        add(assignment->variable, assignment->location.line, "gives that value on");
        for (const unsigned line : linesSetting(tokens, assignment->variable, call.line)) {
            add(assignment->variable, line, "gives that value on");
        }
        origins.resize(std::min(origins.size(), mostLines));
        return origins;
    }
    // The value is an expression, or goes through a macro or a function of the program's own.
    const Tokens statement = tokensOfLine(tokens, call.line);
    for (std::size_t at = 0; at + 1 < statement.size(); ++at) {
        const bool isInCall = call.length == 0 ||
                              (statement[at].column >= call.column && statement[at].column < call.column + call.length);
        if (isInCall && statement[at].isName() && statement[at + 1].text != "(" &&
            (at == 0 || statement[at - 1].text != ".")) {
            for (const unsigned line : linesSetting(tokens, statement[at].text, call.line)) {
                add(statement[at].text, line, "is used on");
            }
        }
    }
    return origins.size() <= mostLines ? origins : std::vector<Note>{};
}

}  // namespace clcheck::fix
