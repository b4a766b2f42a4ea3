#include "diagnose/suppress/ignore_comment.hpp"

#include <algorithm>
#include <cctype>

namespace clcheck {
namespace {

constexpr std::string_view marker = "clcheck";

std::string_view sourceLine(std::string_view source, unsigned line) {
    for (unsigned number = 1; number <= line; ++number) {
        const std::size_t end = source.find_first_of("\r\n");
        if (number == line) {
            return source.substr(0, end);
        }
        if (end == std::string_view::npos) {
            break;
        }
        source.remove_prefix(end + (source.substr(end).starts_with("\r\n") ? 2 : 1));
    }
    return {};
}

void skipBlanks(std::string_view& text) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
}

bool takeCharacter(std::string_view& text, char wanted) {
    skipBlanks(text);
    const bool found = text.starts_with(wanted);
    text.remove_prefix(found ? 1 : 0);
    return found;
}

/// In lower case. Empty unless the text goes on with a letter.
std::string takeWord(std::string_view& text) {
    skipBlanks(text);
    std::string word;
    for (; !text.empty(); text.remove_prefix(1)) {
        const auto next = static_cast<unsigned char>(text.front());
        const bool joins = next == '-' || next == '_' || next == '/' || std::isdigit(next) != 0;
        if (std::isalpha(next) == 0 && (word.empty() || !joins)) {
            break;
        }
        word += static_cast<char>(std::tolower(next));
    }
    return word;
}

/// What follows a slash and is no rule belongs to the author's reason.
std::optional<Selector> selectorIn(const std::string& word) {
    const auto selector = parseSelector(word);
    return selector ? selector : parseSelector(word.substr(0, word.find('/')));
}

/// Whatever follows the list of kinds is the author's reason.
IgnoreComment parseIgnoredKinds(std::string_view text) {
    bool kindMustFollow = true;
    const bool bracketed = takeCharacter(text, '(');
    std::string word = takeWord(text);
    if ((word.empty() && !bracketed) || word.substr(0, word.find('/')) == "all") {
        return {};
    }
    IgnoreComment comment{.kinds = CheckSet::none()};
    for (; const auto kind = selectorIn(word); word = takeWord(text)) {
        comment.kinds.add(*kind);
        kindMustFollow = takeCharacter(text, ',');
    }
    comment.unknownKind = kindMustFollow ? word : "";
    return comment;
}

void addIgnoreComments(std::string_view line, std::string_view verb, std::vector<IgnoreComment>& comments) {
    line.remove_prefix(std::min({line.find("//"), line.find("/*"), line.size()}));
    for (auto at = line.find(marker); at != std::string_view::npos; at = line.find(marker)) {
        line.remove_prefix(at + marker.size());
        if (takeCharacter(line, ':') && takeWord(line) == verb) {
            comments.push_back(parseIgnoredKinds(line));
        }
    }
}

}  // namespace

std::vector<IgnoreComment> ignoreCommentsFor(std::string_view source, unsigned line) {
    std::vector<IgnoreComment> comments;
    // Finding a line takes far longer than finding that there is no such comment.
    if (line != 0 && source.find(marker) != std::string_view::npos) {
        addIgnoreComments(sourceLine(source, line), "ignore", comments);
        addIgnoreComments(sourceLine(source, line - 1), "ignore-next-line", comments);
    }
    return comments;
}

}  // namespace clcheck
