#include "cases/references/wide_source.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include "core/support/source_tokens.hpp"

namespace clcheck {
namespace {

/// Those whose name with an `f` after it is the form for floats.
constexpr auto mathFunctions = std::to_array<std::string_view>(
    {"acos",  "asin",  "atan", "atan2", "cbrt", "ceil", "cos",  "cosh", "erf",   "erfc", "exp",
     "exp2",  "expm1", "fabs", "floor", "fma",  "fmax", "fmin", "fmod", "hypot", "log",  "log10",
     "log1p", "log2",  "pow",  "round", "sin",  "sinh", "sqrt", "tan",  "tanh",  "trunc"});

std::string_view wideSpelling(std::string_view word) {
    if (word == "float" || word == "Half") {
        return "double";
    }
    const std::string_view stem = word.substr(0, word.size() - 1);
    // The scanner parts a number at its point, so "1.f" ends in a bare letter, which the caller sees to.
    const bool isDecimal = std::isdigit(static_cast<unsigned char>(word.front())) != 0 &&
                           word.find_first_of("xX") == std::string_view::npos;
    const bool hasSuffix = word.ends_with('f') || word.ends_with('F');
    return hasSuffix && (isDecimal || std::ranges::count(mathFunctions, stem) != 0) ? stem : word;
}

}  // namespace

std::optional<std::string> referenceWithDoubles(const std::string& text) {
    const std::vector<SourceToken> tokens = tokensOfSource(text, SourceLanguage::C);
    const auto wordAt = [&](std::size_t index) { return index < tokens.size() ? tokens[index].text : ""; };
    std::string wide;
    std::size_t copied = 0;
    for (std::size_t index = 0; index < tokens.size(); ++index) {
        const std::string_view word = tokens[index].text;
        if (word == "include" && wordAt(index + 1).starts_with('"') && !wordAt(index + 1).starts_with("\"clcheck/")) {
            return std::nullopt;
        }
        const auto start = static_cast<std::size_t>(word.data() - text.data());
        wide += text.substr(copied, start - copied);
        const bool isBareSuffix = (word == "f" || word == "F") && start >= 2 && text[start - 1] == '.' && index >= 2 &&
                                  !tokens[index - 2].isName() &&
                                  std::isdigit(static_cast<unsigned char>(text[start - 2])) != 0;
        if (word == "clcheck" && wordAt(index + 1) == ":" && wordAt(index + 3) == "Half") {
            index += 3;
        }
        // The name of <float.h> is no type.
        const std::string_view last = tokens[index].text;
        wide += isBareSuffix ? "" : (wordAt(index + 1) == "." && last == "float" ? last : wideSpelling(last));
        copied = static_cast<std::size_t>(last.data() - text.data()) + last.size();
    }
    // A `using` of Half would now name a keyword.
    for (std::size_t at = wide.find("using double;"); at != std::string::npos; at = wide.find("using double;")) {
        wide.erase(at, std::string_view("using double;").size());
    }
    return wide + "\n";
}

}  // namespace clcheck
