#include "reports/printable.hpp"

#include <utf8cpp/utf8.h>

#include <algorithm>
#include <clocale>
#include <cwchar>
#include <iterator>

namespace clcheck {
namespace {

constexpr char substituteCharacter = '\x1a';

char32_t visibleForm(char32_t character) {
    constexpr char32_t replacement = 0xFFFD;
    constexpr char32_t controlPictures = 0x2400;
    if (character == '\n' || character == '\t') {
        return character;
    }
    if (character < ' ' && character != substituteCharacter) {
        return controlPictures + character;
    }
    const bool isControl = character == substituteCharacter || (character >= 0x7F && character <= 0x9F);
    const bool turnsText = (character >= 0x202A && character <= 0x202E) || (character >= 0x2066 && character <= 0x2069);
    const bool isNotXml = character == 0xFFFE || character == 0xFFFF;
    return isControl || turnsText || isNotXml ? replacement : character;
}

}  // namespace

std::string substituteInvalidBytes(std::string text) {
    for (auto at = text.begin(); (at = utf8::find_invalid(at, text.end())) != text.end();) {
        *at = substituteCharacter;
    }
    return text;
}

std::string printable(std::string_view text) {
    constexpr char32_t byteOrderMark = 0xFEFF;
    const std::string valid = substituteInvalidBytes(std::string(text));
    std::string result;
    result.reserve(valid.size());
    for (auto at = valid.begin(); at != valid.end();) {
        const char32_t character = utf8::unchecked::next(at);
        const bool startsCrLf = character == '\r' && at != valid.end() && *at == '\n';
        if (!startsCrLf && character != byteOrderMark) {
            utf8::unchecked::append(visibleForm(character), std::back_inserter(result));
        }
    }
    return result;
}

std::string printableLine(std::string_view text) {
    std::string line = printable(text);
    std::replace(line.begin(), line.end(), '\n', ' ');
    std::replace(line.begin(), line.end(), '\t', ' ');
    return line;
}

std::size_t displayWidth(std::string_view line) {
    // Only this thread changes its locale, because under `exec` the process is the user's.
    static auto* const unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    auto* const previous = uselocale(unicode);
    std::size_t width = 0;
    for (const auto* at = line.begin(); at != line.end();) {
        const int columns = wcwidth(static_cast<wchar_t>(utf8::unchecked::next(at)));
        width += columns < 0 ? 1 : columns;
    }
    uselocale(previous);
    return width;
}

std::string_view lineOfText(std::string_view text, unsigned number) {
    for (; number > 1; --number) {
        const std::size_t end = text.find_first_of("\r\n");
        if (end == std::string_view::npos) {
            return {};
        }
        text.remove_prefix(end + (text.substr(end).starts_with("\r\n") ? 2 : 1));
    }
    return number == 0 ? std::string_view{} : text.substr(0, text.find_first_of("\r\n"));
}

}  // namespace clcheck
