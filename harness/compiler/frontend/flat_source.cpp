#include "compiler/frontend/flat_source.hpp"

#include <algorithm>

namespace clcheck {

const FlatSource::Token& FlatSource::tokenAt(unsigned offset) const {
    static const Token none;
    const auto after = std::upper_bound(tokens.begin(), tokens.end(), offset,
                                        [](unsigned wanted, const Token& token) { return wanted < token.offset; });
    return after == tokens.begin() ? none : *std::prev(after);
}

std::string_view FlatSource::spelling(const Token& token) const {
    return std::string_view(text).substr(token.offset, token.length);
}

Location FlatSource::locate(unsigned first, unsigned last, unsigned anchor) const {
    Location start = tokenAt(first).origin;
    const Location& end = tokenAt(last).origin;
    if (start.file != end.file || start.line != end.line || end.column < start.column) {
        return tokenAt(anchor).origin;
    }
    start.length = end.column + end.length - start.column;
    return start;
}

FlatSource FlatSource::spliced(std::vector<Splice> splices) const {
    std::ranges::stable_sort(splices, {}, [](const Splice& splice) { return splice.span.begin; });
    const auto end = static_cast<unsigned>(text.size());
    splices.push_back({.span = {end, end}});
    FlatSource result{.files = files};
    auto token = tokens.begin();
    unsigned copiedUpTo = 0;
    for (const Splice& splice : splices) {
        for (; token != tokens.end() && token->offset < splice.span.end; ++token) {
            if (token->offset < splice.span.begin) {
                result.tokens.emplace_back(*token).offset += result.text.size() - copiedUpTo;
            }
        }
        result.text += text.substr(copiedUpTo, splice.span.begin - copiedUpTo) + splice.pragmas;
        for (const std::string& spelling : splice.tokens) {
            Token& added = result.tokens.emplace_back(tokenAt(splice.span.begin));
            added.offset = result.text.size() + 1;
            added.length = spelling.size();
            result.text += " " + spelling + " ";
        }
        copiedUpTo = splice.span.end;
    }
    return result;
}

}  // namespace clcheck
