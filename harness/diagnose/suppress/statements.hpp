#pragma once

#include <string>

#include "core/support/source_tokens.hpp"

namespace clcheck {

/// The head of an `if` or a loop is a statement of its own, so braces can come and go.
struct SourceStatement {
    std::vector<SourceToken> tokens;
    std::string function;
    bool isUnconditional = false;  ///< Of C: no branch or loop of its function is around it.
};

struct SourceOutline {
    std::vector<SourceStatement> statements;
    std::vector<SourceStatement> directives;
};

/// It goes by signs and needs no headers, so it also takes source that does not build. It points into `text`.
SourceOutline outlineOfSource(std::string_view text, SourceLanguage language);

/// On one line, with a space where the source has any. A string that is no short plain text becomes `"..."`.
std::string codeOnOneLine(std::span<const SourceToken> tokens);

}  // namespace clcheck
