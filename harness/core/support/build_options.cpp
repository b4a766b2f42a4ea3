#include "core/support/build_options.hpp"

#include <algorithm>

namespace clcheck {
namespace {

constexpr std::string_view whiteSpace = " \t\r\n\f\v";

bool isSpace(char character) {
    return whiteSpace.find(character) != std::string_view::npos;
}

struct Word {
    std::string text;
    std::string_view spelling;
};

/// How many characters the literal at the start of `text` has; 0 if it never ends.
std::size_t characterLiteralLength(std::string_view text) {
    for (std::size_t at = 1; at < text.size(); at += text[at] == '\\' ? 2 : 1) {
        if (text[at] == '\'') {
            return at + 1;
        }
    }
    return 0;
}

/// Outside a definition a single quote is an ordinary character, as in a folder's name.
Word takeWord(std::string_view& options, bool isDefinition) {
    options.remove_prefix(std::min(options.find_first_not_of(whiteSpace), options.size()));
    isDefinition = isDefinition || options.starts_with("-D");
    Word word;
    std::size_t at = 0;
    for (bool isQuoted = false; at < options.size() && (isQuoted || !isSpace(options[at]));) {
        const std::string_view rest = options.substr(at);
        std::size_t length = 1;
        if (rest[0] == '"') {
            isQuoted = !isQuoted;
        } else if (rest[0] == '\\' && rest.size() > 1) {
            length = 2;
            word.text += rest[1] == '"' || isSpace(rest[1]) ? rest.substr(1, 1) : rest.substr(0, 2);
        } else {
            if (rest[0] == '\'' && isDefinition && !isQuoted) {
                length = std::max(length, characterLiteralLength(rest));
            }
            word.text += rest.substr(0, length);
        }
        at += length;
    }
    word.spelling = options.substr(0, at);
    options.remove_prefix(at);
    return word;
}

}  // namespace

bool BuildOption::isQuotedDefinition() const {
    return flag == "-D" && spelling.find_first_of("\"'\\") != std::string::npos;
}

bool BuildOption::changesArithmetic() const {
    return flag == "-cl-denorms-are-zero" || flag == "-cl-no-signed-zeros" || flag == "-cl-unsafe-math-optimizations" ||
           flag == "-cl-finite-math-only" || flag == "-cl-fast-relaxed-math";
}

std::vector<BuildOption> splitBuildOptions(std::string_view options) {
    std::vector<BuildOption> split;
    for (Word word = takeWord(options, false); !word.spelling.empty(); word = takeWord(options, false)) {
        BuildOption option{.flag = word.text, .spelling = std::string(word.spelling)};
        if (const std::string flag = word.text.substr(0, 2); flag == "-D" || flag == "-U" || flag == "-I") {
            option.flag = flag;
            option.value = word.text.substr(2);
            if (option.value.empty()) {
                const Word value = takeWord(options, flag == "-D");
                option.value = value.text;
                option.spelling += " " + std::string(value.spelling);
            }
        }
        split.push_back(std::move(option));
    }
    return split;
}

std::string languageOption(std::string_view options) {
    std::string last;
    for (const BuildOption& option : splitBuildOptions(options)) {
        last = option.flag.starts_with("-cl-std=") ? option.flag : last;
    }
    return last;
}

std::string replaceIncludeFolders(std::string_view options,
                                  const std::function<std::filesystem::path(const std::filesystem::path&)>& replace) {
    std::string result;
    for (const BuildOption& option : splitBuildOptions(options)) {
        result += result.empty() ? "" : " ";
        result += option.flag == "-I" ? includeOption(replace(option.value)) : option.spelling;
    }
    return result;
}

std::string includeOption(const std::filesystem::path& folder) {
    const std::string quote = folder.string().find_first_of(whiteSpace) == std::string::npos ? "" : "\"";
    return "-I " + quote + folder.string() + quote;
}

}  // namespace clcheck
