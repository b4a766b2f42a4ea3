#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/results/finding.hpp"

namespace clcheck {

/// A half-open range of offsets in the flat text.
struct Span {
    unsigned begin = 0;
    unsigned end = 0;
};

/// Puts tokens, or lines of pragmas, in the place of a span.
struct Splice {
    Span span;
    std::vector<std::string> tokens;
    std::string pragmas;
};

/// Preprocessed text, with the way back to the user's files. The standard's macros are left unexpanded.
struct FlatSource {
    struct Token {
        unsigned offset = 0;
        unsigned length = 0;
        Location origin;  ///< For a token from a macro, the macro's outermost use.
        unsigned unit = 0;
    };

    std::string text;
    std::string declarations;  ///< Of built-ins that Clang lacks. It reads them first, and the driver never does.
    std::vector<Token> tokens;
    std::map<std::string, std::string> files;

    /// The token at an offset, or the one before it.
    [[nodiscard]] const Token& tokenAt(unsigned offset) const;
    [[nodiscard]] std::string_view spelling(const Token& token) const;
    /// From the first token to the last if they share a line, else the token at `anchor`.
    [[nodiscard]] Location locate(unsigned first, unsigned last, unsigned anchor) const;
    /// The splices must not overlap. New tokens have the origin of the first that they replace.
    [[nodiscard]] FlatSource spliced(std::vector<Splice> splices) const;
};

}  // namespace clcheck
