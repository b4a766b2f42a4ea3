#include "core/support/source_tokens.hpp"

#include <algorithm>
#include <cctype>
#include <string>

namespace clcheck {
namespace {

constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";

bool isLetterOfName(unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter > 127;
}

std::size_t lengthThrough(std::string_view rest, std::string_view closer, std::size_t from) {
    const std::size_t at = rest.find(closer, from);
    return at == std::string_view::npos ? rest.size() : at + closer.size();
}

std::size_t lengthOfLineEnd(std::string_view rest) {
    return rest.starts_with("\r\n") ? 2 : (rest.starts_with('\n') || rest.starts_with('\r') ? 1 : 0);
}

/// Of the comment, the space or the joint of two lines at its start.
std::size_t lengthOfBlank(std::string_view rest, SourceLanguage language) {
    if (rest.starts_with(language == SourceLanguage::Python ? "#" : "//")) {
        return std::min(rest.find_first_of("\r\n"), rest.size());
    }
    if (language == SourceLanguage::C && rest.starts_with("/*")) {
        return lengthThrough(rest, "*/", 2);
    }
    if (rest.front() == '\\' && lengthOfLineEnd(rest.substr(1)) != 0) {
        return 1 + lengthOfLineEnd(rest.substr(1));
    }
    return std::isspace(static_cast<unsigned char>(rest.front())) != 0 ? 1 : 0;
}

std::size_t lengthOfString(std::string_view rest, SourceLanguage language, std::string_view prefix) {
    if (language == SourceLanguage::C && rest.front() == '"' && (prefix == "R" || prefix == "u8R")) {
        const std::size_t start = std::min(rest.find('('), rest.size());
        return lengthThrough(rest, ")" + std::string(rest.substr(1, start - 1)) + '"', start);
    }
    const bool isTriple = language == SourceLanguage::Python && rest.starts_with(std::string(3, rest.front()));
    const std::string_view quote = rest.substr(0, isTriple ? 3 : 1);
    for (std::size_t at = quote.size(); at < rest.size(); ++at) {
        if (rest[at] == '\\') {
            at += std::max<std::size_t>(1, lengthOfLineEnd(rest.substr(at + 1)));
        } else if (rest.substr(at).starts_with(quote)) {
            return at + quote.size();
        } else if (!isTriple && lengthOfLineEnd(rest.substr(at)) != 0) {
            return at;
        }
    }
    return rest.size();
}

std::size_t lengthOfWord(std::string_view rest) {
    const bool isNumber = std::isdigit(static_cast<unsigned char>(rest.front())) != 0;
    const auto* end = std::ranges::find_if_not(
        rest, [&](char letter) { return isLetterOfName(letter) || (isNumber && letter == '\''); });
    return std::max<std::size_t>(1, static_cast<std::size_t>(end - rest.begin()));
}

}  // namespace

SourceLanguage languageOfFile(std::string_view name) {
    return name.ends_with(".py") ? SourceLanguage::Python : SourceLanguage::C;
}

bool SourceToken::isName() const {
    return isLetterOfName(text.front()) && std::isdigit(static_cast<unsigned char>(text.front())) == 0;
}

int SourceToken::nesting() const {
    const auto isAmong = [&](std::string_view signs) { return signs.find(text.front()) != std::string_view::npos; };
    return isAmong("([{") ? 1 : (isAmong(")]}") ? -1 : 0);
}

std::vector<SourceToken> tokensOfSource(std::string_view text, SourceLanguage language) {
    std::vector<SourceToken> tokens;
    unsigned line = 1;
    bool startsLine = true;
    std::size_t lineStart = 0;
    std::string_view previous;
    for (std::size_t at = text.starts_with(byteOrderMark) ? byteOrderMark.size() : 0; at < text.size();) {
        const std::string_view rest = text.substr(at);
        std::size_t length = lengthOfBlank(rest, language);
        if (length == 0) {
            length = SourceToken{rest}.isString() ? lengthOfString(rest, language, previous) : lengthOfWord(rest);
            tokens.push_back({rest.substr(0, length), line, static_cast<unsigned>(at - lineStart + 1), startsLine});
            startsLine = false;
        } else {
            startsLine = startsLine || lengthOfLineEnd(rest) != 0;
        }
        previous = rest.substr(0, length);
        for (const std::size_t end = at + length; at < end; ++at) {
            if (lengthOfLineEnd(text.substr(at)) == 1) {
                ++line;
                lineStart = at + 1;
            }
        }
    }
    return tokens;
}

std::vector<std::span<const SourceToken>> argumentsAt(std::span<const SourceToken> tokens) {
    std::vector<std::span<const SourceToken>> arguments;
    int depth = 0;
    for (std::size_t at = 0, start = 1; at < tokens.size() && (at == 0 || depth > 0); ++at) {
        depth += tokens[at].nesting();
        if (depth == 0 || (depth == 1 && tokens[at].text == ",")) {
            arguments.push_back(tokens.subspan(start, at - start));
            start = at + 1;
        }
    }
    return arguments;
}

}  // namespace clcheck
