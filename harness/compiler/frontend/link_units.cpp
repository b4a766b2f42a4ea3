#include "compiler/frontend/link_units.hpp"

#include <fmt/core.h>

#include <set>
#include <span>

namespace clcheck {
namespace {

using Tokens = std::span<const FlatSource::Token>;

std::vector<Tokens> topLevelDeclarations(const FlatSource& unit) {
    std::vector<Tokens> declarations;
    std::size_t first = 0;
    int depth = 0;
    bool inFunctionBody = false;
    for (std::size_t index = 0; index < unit.tokens.size(); ++index) {
        const std::string_view token = unit.spelling(unit.tokens[index]);
        if (token == "{" && depth++ == 0) {
            const std::string_view opening = unit.spelling(unit.tokens[first]);
            inFunctionBody = index > 0 && unit.spelling(unit.tokens[index - 1]) == ")" && opening != "typedef" &&
                             (index < 2 || unit.spelling(unit.tokens[index - 2]) != ")" || opening != "struct");
        }
        const bool closesFunction = token == "}" && --depth == 0 && inFunctionBody;
        if (closesFunction || (token == ";" && depth == 0) || index + 1 == unit.tokens.size()) {
            declarations.push_back(Tokens(unit.tokens).subspan(first, index + 1 - first));
            first = index + 1;
        }
    }
    return declarations;
}

/// The name that a static declaration declares, or nothing.
std::string_view staticName(const FlatSource& unit, Tokens declaration) {
    bool isStatic = false;
    int attributeDepth = -1;
    for (std::size_t index = 0; index < declaration.size(); ++index) {
        const std::string_view token = unit.spelling(declaration[index]);
        isStatic = isStatic || token == "static";
        if (token == "__attribute__") {
            attributeDepth = 0;
        } else if (attributeDepth >= 0) {
            attributeDepth += token == "(" ? 1 : (token == ")" ? -1 : 0);
            attributeDepth = attributeDepth == 0 ? -1 : attributeDepth;
        } else if (index > 0 && (token == "(" || token == "[" || token == "=" || token == ";")) {
            return isStatic ? unit.spelling(declaration[index - 1]) : "";
        }
    }
    return {};
}

std::string joinTokens(const FlatSource& unit, Tokens tokens) {
    std::string text;
    for (const auto& token : tokens) {
        text += std::string(unit.spelling(token)) + " ";
    }
    return text;
}

}  // namespace

FlatSource linkUnits(const std::vector<FlatSource>& units) {
    if (units.size() == 1) {
        return units.front();
    }
    FlatSource linked;
    std::set<std::string> seen;
    for (std::size_t number = 0; number < units.size(); ++number) {
        const FlatSource& unit = units[number];
        linked.files.insert(unit.files.begin(), unit.files.end());
        std::set<std::string_view> ownNames;
        unsigned copiedUpTo = 0;
        for (const Tokens declaration : topLevelDeclarations(unit)) {
            const std::string_view name = staticName(unit, declaration);
            if (number > 0 && !name.empty()) {
                ownNames.insert(name);
            }
            const bool isRepeat = name.empty() && !seen.insert(joinTokens(unit, declaration)).second;
            std::string_view previous;
            for (const auto& token : declaration) {
                // What lies between tokens is white space and pragmas.
                linked.text += unit.text.substr(copiedUpTo, token.offset - copiedUpTo);
                copiedUpTo = token.offset + token.length;
                std::string spelling(unit.spelling(token));
                if (ownNames.contains(spelling) && previous != "." && previous != "->") {
                    spelling += fmt::format("_unit{}", number);
                }
                previous = unit.spelling(token);
                if (!isRepeat) {
                    linked.tokens.push_back({static_cast<unsigned>(linked.text.size()),
                                             static_cast<unsigned>(spelling.size()), token.origin,
                                             static_cast<unsigned>(number)});
                    linked.text += spelling;
                }
            }
        }
        linked.text += unit.text.substr(copiedUpTo);
    }
    return linked;
}

}  // namespace clcheck
