#include "tools/fix_program/host_edit.hpp"

#include <algorithm>
#include <cctype>

#include "tools/exec/places/embedded_source.hpp"

namespace clcheck::fix {
namespace {

constexpr const char* blanks = " \t\r\n";

/// A string literal of the host's language.
struct HostLiteral {
    std::string_view text;  ///< Between its quotes.
    std::string closer;
    std::size_t end = 0;
    bool isRaw = false;
    bool isInterpolated = false;
    bool spansLines = false;
};

/// The one whose opening quote is at `at`.
HostLiteral literalFrom(std::string_view host, std::size_t at, bool isPython) {
    std::string prefix;
    for (std::size_t before = at; before > 0 && std::isalpha(static_cast<unsigned char>(host[before - 1])) != 0;
         --before) {
        prefix += static_cast<char>(std::tolower(host[before - 1]));
    }
    HostLiteral literal{.closer = std::string(1, host[at]),
                        .isRaw = prefix.size() <= 2 && prefix.find('r') != std::string::npos,
                        .isInterpolated = isPython && prefix.size() <= 2 && prefix.find('f') != std::string::npos};
    std::size_t begin = at + 1;
    if (isPython && host.substr(at, 3) == std::string(3, host[at])) {
        literal.closer = host.substr(at, 3);
        literal.spansLines = true;
        begin = at + 3;
    } else if (const std::size_t open = host.find('(', at); !isPython && literal.isRaw && open != host.npos) {
        literal.closer = ")" + std::string(host.substr(begin, open - begin)) + "\"";
        literal.spansLines = true;
        begin = open + 1;
    }
    std::size_t end = begin;
    while (end < host.size() && !host.substr(end).starts_with(literal.closer) &&
           (literal.spansLines || host[end] != '\n')) {
        end += host[end] == '\\' && (isPython || !literal.isRaw) ? (host.substr(end + 1, 2) == "\r\n" ? 3 : 2) : 1;
    }
    literal.text = host.substr(begin, end - begin);
    literal.end = std::min(end + literal.closer.size(), host.size());
    return literal;
}

std::optional<HostLiteral> literalAround(std::string_view host, std::size_t offset, bool isPython) {
    for (std::size_t at = 0; at < offset;) {
        const std::string_view rest = host.substr(at);
        if (rest.starts_with(isPython ? "#" : "//")) {
            at += std::min(rest.find('\n'), rest.size());
        } else if (!isPython && rest.starts_with("/*")) {
            at += std::min(rest.find("*/", 2), rest.size()) + 2;
        } else if (rest.front() == '"' || rest.front() == '\'') {
            const HostLiteral literal = literalFrom(host, at, isPython);
            if (literal.end > offset) {
                return literal;
            }
            at = literal.end;
        } else {
            ++at;
        }
    }
    return std::nullopt;
}

/// The signs that the literal has twice because it is a format string.
std::string doubledSigns(const HostLiteral& literal, std::string_view host, const std::string& kernel, bool isPython) {
    const std::string_view after = host.substr(std::min(host.find_first_not_of(blanks, literal.end), host.size()));
    const auto isDoubled = [&](const char* pair) {
        return literal.text.find(pair) != std::string_view::npos && kernel.find(pair) == std::string::npos;
    };
    const bool hasFields = literal.isInterpolated || (isPython && after.starts_with(".format")) || isDoubled("{{");
    return std::string(hasFields ? "{}" : "") + (isDoubled("%%") || (isPython && after.starts_with('%')) ? "%" : "");
}

/// What ends a line of the kernel in a literal that is on the host's `line`.
std::string lineBreakIn(const HostLiteral& literal, std::string_view line, bool isPython) {
    if (literal.spansLines) {
        return "\n";
    }
    const std::string_view code = line.substr(std::min(line.find_first_not_of(" \t"), line.size()));
    const bool standsAlone = code.starts_with('"') && code[code.find_last_not_of(blanks)] != '\\';
    return standsAlone && !isPython ? "\\n\"\n" + std::string(line.substr(0, line.size() - code.size())) + "\"" : "\\n";
}

std::string spelledIn(const HostLiteral& literal, std::string_view text, const std::string& doubled,
                      const std::string& lineBreak) {
    std::string spelled;
    for (const char letter : text) {
        const bool isEscaped = !literal.isRaw && (letter == '\\' || letter == literal.closer.back());
        spelled += isEscaped ? "\\" : "";
        spelled += letter == '\n' ? lineBreak : std::string(doubled.find(letter) == std::string::npos ? 1 : 2, letter);
    }
    return spelled;
}

/// The same edit as one that begins and ends with a character of the code, since white space is written in many ways.
TextEdit anchored(TextEdit edit, const std::string& kernel) {
    const auto isBlank = [&](std::size_t at) { return std::string_view(blanks).find(kernel[at]) != std::string::npos; };
    if (kernel.find_first_not_of(blanks, edit.offset) >= edit.end()) {
        const bool followsCode = edit.offset > 0 && !isBlank(edit.offset - 1);
        const std::size_t begin = followsCode ? edit.offset - 1 : edit.offset;
        const std::size_t end =
            followsCode ? edit.end() : std::min(kernel.find_first_not_of(blanks, edit.end()), kernel.size() - 1) + 1;
        edit = {edit.file, begin, end - begin, withEdits(kernel.substr(begin, end - begin), {edit}, begin)};
    }
    for (; edit.length > 0 && isBlank(edit.offset); ++edit.offset, --edit.length) {
        edit.text.erase(0, edit.text.starts_with(kernel[edit.offset]) ? 1 : 0);
    }
    for (; edit.length > 0 && isBlank(edit.end() - 1); --edit.length) {
        edit.text.resize(edit.text.size() - (edit.text.ends_with(kernel[edit.end() - 1]) ? 1 : 0));
    }
    return edit;
}

}  // namespace

std::optional<TextEdit> editInHost(const TextEdit& edit, const std::string& kernel, const std::string& file,
                                   const std::string& host) {
    if (host == kernel) {
        return TextEdit{file, edit.offset, edit.length, edit.text};
    }
    const TextEdit code = anchored(edit, kernel);
    const auto bytes = BareText(file, host).findBytes(BareText("", kernel), code.offset, code.end());
    if (!bytes) {
        return std::nullopt;
    }
    auto [begin, end] = *bytes;
    const bool isPython = file.ends_with(".py");
    const auto literal = literalAround(host, begin, isPython);
    if (!literal) {
        return TextEdit{file, begin, end - begin, code.text};
    }
    const std::string doubled = doubledSigns(*literal, host, kernel, isPython);
    end += doubled.find(host[end - 1]) != std::string::npos && host.substr(end, 1) == host.substr(end - 1, 1) ? 1 : 0;
    const std::size_t lineStart = host.rfind('\n', begin) + 1;
    const std::string lineBreak =
        lineBreakIn(*literal, std::string_view(host).substr(lineStart, host.find('\n', begin) - lineStart), isPython);
    const auto last = literalAround(host, end - 1, isPython);
    const bool cannotBreak = literal->isRaw && !literal->spansLines && code.text.find('\n') != std::string::npos;
    if (!last || last->closer != literal->closer || cannotBreak) {
        return std::nullopt;
    }
    return TextEdit{file, begin, end - begin,
                    spelledIn(*literal, replaceAll(code.text, "\r\n", "\n"), doubled, lineBreak)};
}

}  // namespace clcheck::fix
