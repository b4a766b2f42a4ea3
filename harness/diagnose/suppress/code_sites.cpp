#include "diagnose/suppress/code_sites.hpp"

#include <algorithm>
#include <optional>
#include <utility>

namespace clcheck {
namespace {

using Statements = std::span<const SourceStatement>;
using Tokens = std::span<const SourceToken>;

struct CodePosition {
    std::size_t statement = 0;
    Tokens rest;  ///< Of the statement, from the token at the place on.
};

/// The token that has the place, or else the first behind it on its line.
std::optional<CodePosition> positionIn(Statements statements, const Location& place) {
    std::optional<CodePosition> found;
    for (std::size_t index = 0; index < statements.size(); ++index) {
        for (Tokens rest = statements[index].tokens; !rest.empty(); rest = rest.subspan(1)) {
            const SourceToken& token = rest.front();
            if (std::pair(token.line, token.column) > std::pair(place.line, place.column)) {
                return !found && token.line == place.line ? CodePosition{index, rest} : found;
            }
            const bool reachesPlace = token.line + std::ranges::count(token.text, '\n') >= place.line;
            found = reachesPlace && place.column != 0 ? std::optional(CodePosition{index, rest}) : std::nullopt;
        }
    }
    return found;
}

/// The first `count` tokens, and those that close their brackets.
Tokens withClosers(Tokens tokens, std::size_t count) {
    std::size_t at = 0;
    for (int depth = 0; at < tokens.size() && (at < count || depth > 0); ++at) {
        depth += tokens[at].nesting();
    }
    return tokens.first(at);
}

/// A name with what follows it in the brackets that `opener` starts.
Tokens withBrackets(Tokens tokens, std::string_view opener) {
    std::size_t count = 1;
    while (count < tokens.size() && tokens[count].text == opener) {
        count = withClosers(tokens, count + 1).size();
    }
    return tokens.first(count);
}

Tokens expressionAt(Tokens rest, const Location& place) {
    return withClosers(rest, static_cast<std::size_t>(std::ranges::count_if(rest, [&](const SourceToken& token) {
                           return token.line == place.line && token.column < place.column + place.length;
                       })));
}

/// What a string holds, at the lines and columns that it has in its file.
std::string contentsInPlace(const SourceToken& string) {
    std::string text(string.text);
    std::fill_n(text.begin(), std::min(text.find_first_not_of("\"'("), text.size()), ' ');
    text.erase(text.find_last_not_of("\"'") + 1);
    for (auto at = text.find("\\n"); at != std::string::npos; at = text.find("\\n", at)) {
        text.replace(at, 2, "  ");
    }
    return std::string(string.line - 1, '\n') + std::string(string.column - 1, ' ') + text;
}

CodeSite siteAt(Statements statements, const CodePosition& position, const Location& place) {
    const SourceStatement& statement = statements[position.statement];
    return {
        .function = statement.function,
        .statement = codeOnOneLine(statement.tokens),
        .expression = codeOnOneLine(expressionAt(position.rest, place)),
        .previousStatement = position.statement == 0 ? "" : codeOnOneLine(statements[position.statement - 1].tokens)};
}

bool hasWord(const SourceStatement& statement, std::string_view word) {
    return std::ranges::count(statement.tokens, word, &SourceToken::text) != 0;
}

/// Whether the last address space before the object's name is `local`.
bool isLocalIn(const SourceStatement& statement, std::string_view object) {
    bool isLocal = false;
    for (const SourceToken& token : statement.tokens) {
        if (token.text == object) {
            return isLocal;
        }
        isLocal = token.text == "local" || token.text == "__local" ||
                  (isLocal && token.text != "global" && token.text != "__global");
    }
    return false;
}

bool fencesLocalMemory(const SourceStatement& statement) {
    const std::string_view function = statement.tokens.front().text;
    return statement.isUnconditional && (function == "barrier" || function == "work_group_barrier") &&
           hasWord(statement, "CLK_LOCAL_MEM_FENCE");
}

/// The statements of its function that can race with the one at `index`.
Statements statementsBeside(Statements statements, std::size_t index, std::string_view object) {
    const auto isInFunction = [&](const SourceStatement& one) { return one.function == statements[index].function; };
    const bool isLocal = std::ranges::any_of(
        statements, [&](const SourceStatement& one) { return isInFunction(one) && isLocalIn(one, object); });
    const auto isBeside = [&](std::size_t at) {
        return isInFunction(statements[at]) && !(isLocal && fencesLocalMemory(statements[at]));
    };
    std::size_t first = index;
    std::size_t end = index + 1;
    while (first > 0 && isBeside(first - 1)) {
        --first;
    }
    while (end < statements.size() && isBeside(end)) {
        ++end;
    }
    const bool hasHead = first < index && (first == 0 || !isInFunction(statements[first - 1]));
    first += hasHead ? 1 : 0;
    return statements.subspan(first, end - first);
}

std::vector<std::string> accessesIn(Statements statements, std::string_view object) {
    std::vector<std::string> accesses;
    for (const SourceStatement& statement : statements) {
        const Tokens tokens = statement.tokens;
        const bool isDeclaration = isLocalIn(statement, object) && !hasWord(statement, "=");
        for (std::size_t at = 0; at < tokens.size() && !isDeclaration; ++at) {
            if (tokens[at].text == object && (at == 0 || tokens[at - 1].text != ".")) {
                accesses.push_back(codeOnOneLine(withBrackets(tokens.subspan(at), "[")));
            }
        }
    }
    return accesses;
}

}  // namespace

const SourceOutline& CodeSites::outlineOf(const std::string& file) {
    const auto [entry, isNew] = outlines_.try_emplace(file);
    if (const auto source = sources_.find(file); isNew && source != sources_.end()) {
        entry->second = outlineOfSource(source->second, languageOfFile(file));
    }
    return entry->second;
}

/// Of the macros that it uses in turn, those without parameters are mostly constants and types, which may change.
void CodeSites::addMacros(std::string_view name, bool needsParameters, std::vector<std::string>& definitions) {
    for (const auto& [file, text] : sources_) {
        for (const SourceStatement& directive : outlineOf(file).directives) {
            const Tokens tokens = directive.tokens;
            if (tokens.size() < 4 || tokens[1].text != "define" || tokens[2].text != name) {
                continue;
            }
            const std::string definition = codeOnOneLine(tokens.subspan(2));
            if ((!needsParameters || definition[name.size()] == '(') &&
                std::ranges::count(definitions, definition) == 0) {
                definitions.push_back(definition);
                for (const SourceToken& token : tokens.subspan(3)) {
                    addMacros(token.text, true, definitions);
                }
            }
        }
    }
}

/// It may reach the object through a pointer, a macro or a function.
void CodeSites::addOtherSide(const Finding& race, CodeSite& site) {
    if (!race.race) {
        return;
    }
    for (const Location& place : {race.race->first.location, race.race->second.location}) {
        const Statements statements = outlineOf(place.file).statements;
        const auto position = positionIn(statements, place);
        if (position && place != race.location &&
            (statements[position->statement].function != site.function ||
             !hasWord(statements[position->statement], race.object))) {
            site.accesses.push_back(codeOnOneLine(statements[position->statement].tokens));
        }
    }
}

CodeSite CodeSites::siteOf(const Finding& finding, std::string_view kernel) {
    const Location& place = finding.location;
    const Statements statements = outlineOf(place.file).statements;
    const auto position = positionIn(statements, place);
    CodeSite site;
    if (position) {
        site = siteAt(statements, *position, place);
        const SourceToken& token = position->rest.front();
        if (token.isString() && place.column != 0) {
            const std::string text = contentsInPlace(token);
            const SourceOutline embedded = outlineOfSource(text, SourceLanguage::C);
            const auto inner = positionIn(embedded.statements, place);
            site = inner ? siteAt(embedded.statements, *inner, place) : site;
        } else if (expressionAt(position->rest, place).size() <= withBrackets(position->rest, "(").size()) {
            addMacros(token.text, false, site.macros);
        }
        if (finding.kind == Kind::Race) {
            site.accesses =
                accessesIn(statementsBeside(statements, position->statement, finding.object), finding.object);
            addOtherSide(finding, site);
        }
    }
    site.kernel = kernel;
    return site;
}

}  // namespace clcheck
