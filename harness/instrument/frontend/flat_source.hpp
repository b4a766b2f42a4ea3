#pragma once

#include <map>
#include <string>
#include <vector>

#include "model/finding.hpp"

namespace clcheck {

/// Preprocessed text, with the way back to the user's files. The standard's macros are left unexpanded.
struct FlatSource {
    struct Token {
        unsigned offset = 0;
        unsigned length = 0;
        Location origin;  ///< For a token from a macro, the macro's outermost use.
    };

    std::string text;
    std::vector<Token> tokens;
    std::map<std::string, std::string> files;

    /// The token at an offset, or the one before it.
    [[nodiscard]] const Token& tokenAt(unsigned offset) const;
    [[nodiscard]] std::string_view spelling(const Token& token) const;
    /// From the first token to the last if they share a line, else the token at `anchor`.
    [[nodiscard]] Location locate(unsigned first, unsigned last, unsigned anchor) const;
};

}  // namespace clcheck
