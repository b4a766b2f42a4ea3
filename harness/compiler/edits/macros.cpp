// Edits of single tokens in a macro's definition or in its arguments, where the syntax tree has no text of its own.

#include <algorithm>
#include <regex>

#include "compiler/edits/proposals.hpp"

namespace clcheck::edits {
namespace {

struct TokenEdit {
    Extent where;
    std::string text;
    MutantSort mutantSort = MutantSort::None;
    std::optional<double> number;  ///< Of a constant that is left open.
    bool isReal = false;
};

bool isName(const std::string& token) {
    return std::isalpha(static_cast<unsigned char>(token.front())) != 0 || token.front() == '_';
}

std::vector<Extent> tokensIn(const UserText& text, const Extent& extent) {
    static const std::regex token(R"([A-Za-z_]\w*|\.?\d(?:[eE][-+]|[\w.])*|<<|>>|[<>=!]=|&&|\|\||\+\+|--|->|/[/*]|\S)");
    const std::string code = text.of(extent);
    std::vector<Extent> tokens;
    for (std::sregex_iterator match(code.begin(), code.end(), token), end; match != end; ++match) {
        if (match->str() == "//" || match->str() == "/*") {
            break;
        }
        const std::size_t begin = extent.begin + match->position();
        tokens.push_back({extent.file, begin, begin + match->length()});
    }
    return tokens;
}

std::vector<TokenEdit> tokenEdits(const UserText& text, const std::vector<Extent>& tokens,
                                  const std::vector<std::string>& names) {
    static const std::vector<std::vector<std::string>> groups{
        {"+", "-", "*", "/"}, {"<", "<=", ">", ">=", "==", "!="}, {"&&", "||"}, {"<<", ">>"}, {"min", "max"}};
    std::vector<TokenEdit> edits;
    const auto isShift = [&](std::size_t index) {
        return index < tokens.size() && (text.of(tokens[index]) == "<<" || text.of(tokens[index]) == ">>");
    };
    for (std::size_t index = 0; index < tokens.size(); ++index) {
        const Extent& token = tokens[index];
        const std::string own = text.of(token);
        const auto offerOthers = [&](const std::vector<std::string>& group, MutantSort mutantSort) {
            const auto place = static_cast<std::size_t>(std::ranges::find(group, own) - group.begin());
            for (std::size_t other = 0; place < group.size() && other < group.size(); ++other) {
                edits.insert(edits.end(), other != place ? 1 : 0,
                             {token, group[other], mutantIf(other == (place ^ 1U) % group.size(), mutantSort)});
            }
            return place < group.size();
        };
        for (const auto& group : groups) {
            offerOthers(group, MutantSort::Operator);
        }
        if (offerOthers(names, MutantSort::Variable)) {
            const bool isShifted = (index > 0 && isShift(index - 1)) || isShift(index + 1);
            for (const std::string& sum : {own + " + 1", own + " - 1"}) {
                edits.push_back({token, isShifted ? "(" + sum + ")" : sum});
            }
        } else if (!isName(own) && own.find_first_of("0123456789") != std::string::npos) {
            const bool isReal = !own.starts_with("0x") && own.find_first_of(".eE") != std::string::npos;
            const bool endsStatement = own == "0" && index >= 2 && text.of(tokens[index - 2]) == "while";
            edits.push_back({token, std::string(fix::openNumber), mutantIf(!endsStatement, MutantSort::Constant),
                             std::strtod(own.c_str(), nullptr), isReal});
        }
    }
    return edits;
}

struct MacroUse {
    Extent name;
    Extent whole;
    const clang::Stmt* node = nullptr;  ///< The smallest expression that holds it, if there is one.
};

std::multimap<std::string, MacroUse> macroUses(const Editor& editor) {
    std::map<Extent, const clang::Stmt*> expressions;
    for (const clang::Stmt* node : editor.code.nodes()) {
        if (const MaybeExtent extent = isa<clang::Expr>(node) ? editor.text.extent(node) : std::nullopt) {
            expressions.try_emplace(*extent, node);
        }
    }
    std::multimap<std::string, MacroUse> uses;
    std::set<Extent> seen;
    for (const FlatSource::Token& token : editor.tree.source().tokens) {
        const MaybeExtent whole = editor.text.extent(token.origin);
        if (!whole || editor.text.of(whole) == editor.tree.source().spelling(token) || !seen.insert(*whole).second) {
            continue;
        }
        const auto tokens = tokensIn(editor.text, *whole);
        MacroUse use{tokens.empty() ? *whole : tokens.front(), *whole};
        std::size_t smallest = SIZE_MAX;
        for (const auto& [extent, node] : expressions) {
            if (extent.holds(*whole) && extent.end - extent.begin < smallest) {
                smallest = extent.end - extent.begin;
                use.node = node;
            }
        }
        uses.emplace(editor.text.of(use.name), use);
    }
    return uses;
}

void completeTokenEdit(const Editor& editor, Candidate& candidate, const TokenEdit& edit) {
    candidate.mutantSort = edit.mutantSort;
    if (edit.number) {
        const clang::ASTContext& context = editor.tree.context();
        editor.leaveOpen(candidate, edit.isReal ? context.FloatTy : context.IntTy, *edit.number);
    }
}

/// `tokens` start with the macro's name. A changed copy of the macro is what its uses can switch to.
void editDefinition(Editor& editor, const std::vector<Extent>& tokens,
                    const std::multimap<std::string, MacroUse>& uses) {
    const std::string name = editor.text.of(tokens.front());
    auto body = std::next(tokens.begin());
    std::vector<std::string> parameters;
    if (editor.text.of(*body) == "(" && body->begin == tokens.front().end) {
        for (; body != tokens.end() && editor.text.of(*body) != ")"; ++body) {
            parameters.insert(parameters.end(), isName(editor.text.of(*body)) ? 1 : 0, editor.text.of(*body));
        }
    }
    const Extent rest{tokens.front().file, tokens.front().end, tokens.back().end};
    const Extent whole{rest.file, tokens.front().begin, rest.end};
    const bool isLong = editor.text.of(whole).find('\n') != std::string::npos;
    for (const TokenEdit& edit : tokenEdits(editor.text, {body, tokens.end()}, parameters)) {
        const fix::TextEdit change{edit.where.file, edit.where.begin, edit.where.end - edit.where.begin, edit.text};
        const std::string changed = fix::withEdits(editor.text.of(rest), {change}, rest.begin);
        const std::string copy =
            fmt::format("clc_macro_{:x}", static_cast<std::size_t>(llvm::hash_value(name + changed)));
        std::vector<Change> atUses;
        for (auto [use, end] = uses.equal_range(name); use != end; ++use) {
            // Those in the size of an array stay as they are; the checked run has the last word.
            atUses.insert(atUses.end(), use->second.node == nullptr ? 0 : 1,
                          {use->second.name, copy, use->second.node, Reach::Operators});
        }
        Candidate& candidate = editor.add(
            {{edit.where, edit.text}}, 12,
            isLong ? fmt::format("write `{}` for `{}` in `{}`", edit.text, editor.text.of(edit.where), name)
                   : fmt::format("define {} for {}", quoteCode(name + changed), quoteCode(editor.text.of(whole))));
        candidate.choices = editor.choicesFor(atUses);
        candidate.definition = fmt::format("#define {}{}\n", copy, changed);
        completeTokenEdit(editor, candidate, edit);
    }
}

void editUse(Editor& editor, const MacroUse& use, const std::multimap<std::string, MacroUse>& uses) {
    const std::vector<Extent> tokens = tokensIn(editor.text, use.whole);
    const Reach reach = use.node == nullptr ? Reach::Program : Reach::Operators;
    std::vector<std::string> names;
    for (const clang::VarDecl* variable :
         use.node == nullptr ? std::vector<const clang::VarDecl*>{} : editor.code.variablesAt(use.node)) {
        names.insert(names.end(), variable->getType()->isRealType() ? 1 : 0, variable->getNameAsString());
    }
    for (const TokenEdit& edit : tokenEdits(editor.text, tokens, names)) {
        completeTokenEdit(editor, editor.add({edit.where, edit.text, use.node, reach}, 14), edit);
    }
    std::vector<std::size_t> separators;
    for (int depth = 0; const Extent& token : tokens) {
        const std::string own = editor.text.of(token);
        depth += own == "(" ? 1 : 0;
        separators.insert(separators.end(), depth == 1 && (own == "(" || own == "," || own == ")") ? 1 : 0,
                          token.begin);
        depth -= own == ")" ? 1 : 0;
    }
    const auto argument = [&](std::size_t index) {
        const std::size_t begin = editor.text.files().at(use.whole.file).find_first_not_of(' ', separators[index] + 1);
        return Extent{use.whole.file, begin, separators[index + 1]};
    };
    for (std::size_t index = 0; index + 2 < separators.size(); ++index) {
        editor
            .add({{argument(index), editor.text.of(argument(index + 1)), use.node, reach},
                  {argument(index + 1), editor.text.of(argument(index)), use.node, reach}},
                 12)
            .mutantSort = MutantSort::Order;
    }
    for (auto other = uses.begin(); other != uses.end(); other = uses.upper_bound(other->first)) {
        if (other->second.node != nullptr && (other->second.name == other->second.whole) && tokens.size() == 1) {
            editor.add({use.name, other->first, use.node, reach}, 13);
        }
    }
}

/// The tokens of each `#define`, from the macro's name on.
std::multimap<std::string, std::vector<Extent>> macroDefinitions(const UserText& files) {
    // The library's regular expressions recurse once for each character.
    constexpr std::size_t longestDefinition = 2000;
    std::multimap<std::string, std::vector<Extent>> definitions;
    for (const auto& [file, text] : files.files()) {
        for (auto at = text.find('#'); at != std::string::npos; at = text.find('#', at + 1)) {
            std::size_t end = at;
            do {
                end = std::min(text.find_first_of("\r\n", text.find_first_not_of("\r\n", end)), text.size());
            } while (end < text.size() && text[end - 1] == '\\');
            const auto tokens = end - at > longestDefinition ? std::vector<Extent>{} : tokensIn(files, {file, at, end});
            if (tokens.size() > 3 && files.of(tokens[1]) == "define") {
                definitions.emplace(files.of(tokens[2]), std::vector(tokens.begin() + 2, tokens.end()));
            }
        }
    }
    return definitions;
}

}  // namespace

void proposeMacroEdits(Editor& editor) {
    const auto uses = macroUses(editor);
    auto definitions = macroDefinitions(editor.text);
    std::vector<std::string> used;
    for (const auto& [name, use] : uses) {
        for (const Extent& token : tokensIn(editor.text, use.whole)) {
            used.push_back(editor.text.of(token));
        }
    }
    for (std::size_t next = 0; next < used.size(); ++next) {
        while (const auto definition = definitions.extract(used[next])) {
            editDefinition(editor, definition.mapped(), uses);
            for (const Extent& token : definition.mapped()) {
                used.push_back(editor.text.of(token));
            }
        }
    }
    for (const auto& [name, use] : uses) {
        // One that is no expression needs a build for each edit, which a search for a repair cannot afford.
        if (use.node != nullptr || editor.request.wanted == fix::Wanted::Mutants) {
            editUse(editor, use, uses);
        }
    }
}

}  // namespace clcheck::edits
