#pragma once

#include <span>
#include <string_view>
#include <vector>

namespace clcheck {

/// `C` also stands for C++ and OpenCL C.
enum class SourceLanguage { C, Python };

SourceLanguage languageOfFile(std::string_view name);

/// A word, a number, a single sign, or a string with its quotes.
struct SourceToken {
    std::string_view text;
    unsigned line = 0;
    unsigned column = 0;
    bool startsLine = false;  ///< A backslash at the end of a line joins the next one to it.

    [[nodiscard]] bool isName() const;
    [[nodiscard]] bool isString() const { return text.front() == '"' || text.front() == '\''; }
    /// 1 for a bracket that opens, and -1 for one that closes.
    [[nodiscard]] int nesting() const;
};

/// Without comments. They point into `text`, which need not be valid code.
std::vector<SourceToken> tokensOfSource(std::string_view text, SourceLanguage language);

/// The arguments of the call whose opening parenthesis is the first token.
std::vector<std::span<const SourceToken>> argumentsAt(std::span<const SourceToken> tokens);

}  // namespace clcheck
