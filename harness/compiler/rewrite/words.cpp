#include "compiler/rewrite/words.hpp"

#include <algorithm>
#include <cctype>

namespace clcheck {
namespace {

bool isDigit(char letter) {
    return letter >= '0' && letter <= '9';
}

bool isInWord(char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_' || letter == '$' ||
           static_cast<unsigned char>(letter) > 127;
}

std::string_view withoutLastBlanks(std::string_view text) {
    return text.substr(0, text.find_last_not_of(" \n") + 1);
}

/// As in `(float (*)[4][16])`. `before` ends ahead of the number.
bool isExtentOfType(std::string_view before) {
    before = withoutLastBlanks(before);
    if (!before.ends_with('[')) {
        return false;
    }
    before = before.substr(0, before.find_last_not_of("[]0123456789 ") + 1);
    return before.ends_with(')') && withoutLastBlanks(before.substr(0, before.size() - 1)).ends_with('*');
}

Word::Kind kindOf(std::string_view before, std::string_view word) {
    if (isDigit(word.front())) {
        constexpr std::size_t mostDigitsOfInt = 9;
        const bool isPlain = std::ranges::all_of(word, isDigit) && word.size() <= mostDigitsOfInt &&
                             (word.front() != '0' || word.size() == 1);
        return isPlain && !isExtentOfType(before) ? Word::Kind::Integer : Word::Kind::Other;
    }
    before = withoutLastBlanks(before);
    return before.ends_with('.') || before.ends_with("->") ? Word::Kind::Other : Word::Kind::Name;
}

}  // namespace

std::vector<Word> splitIntoWords(std::string_view text) {
    std::vector<Word> words;
    for (std::size_t start = 0, end = 0; start < text.size(); start = end) {
        const bool isWord = isInWord(text[start]);
        const bool isNumber = isDigit(text[start]);
        while (end < text.size() && (isInWord(text[end]) == isWord || (isNumber && text[end] == '.'))) {
            ++end;
        }
        const std::string_view word = text.substr(start, end - start);
        const std::string_view rest = text.substr(end);
        words.push_back({isWord ? kindOf(text.substr(0, start), word) : Word::Kind::Other, word, rest.starts_with('('),
                         rest.starts_with(" = ") || rest.starts_with(" |= ")});
    }
    return words;
}

}  // namespace clcheck
