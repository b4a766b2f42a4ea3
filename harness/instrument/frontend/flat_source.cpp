#include "instrument/frontend/flat_source.hpp"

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

}  // namespace clcheck
