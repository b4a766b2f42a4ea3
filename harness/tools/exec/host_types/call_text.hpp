#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/support/source_tokens.hpp"
#include "intercept/session/type_log.hpp"
#include "tools/exec/places/symbolizer.hpp"

namespace clcheck {

/// Reads the statements that lead to a call, in the program's source files.
class CallText {
public:
    explicit CallText(Symbolizer& symbolizer) : symbolizer_(symbolizer) {}

    /// The place of the innermost that has the text, as whole words.
    std::optional<Location> mentionOf(const Location& call, const std::string& text);
    /// The line of Python that last assigns to the variable which the call transfers; empty if that is not plain.
    Location assignmentOfArray(const HostData& data);

private:
    struct TokenisedFile {
        std::string text;
        std::vector<std::vector<SourceToken>> lines;
    };

    const std::vector<std::vector<SourceToken>>& linesOf(const std::string& file);

    Symbolizer& symbolizer_;
    std::map<std::string, TokenisedFile> files_;
};

}  // namespace clcheck
