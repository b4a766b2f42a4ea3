#include "compiler/rewrite/statement_runs.hpp"

#include <unordered_map>

#include "compiler/rewrite/rewriter.hpp"

namespace clcheck {
namespace {

constexpr double fewestChecksForRuns = 150;
constexpr std::size_t shortestRun = 16;
constexpr std::size_t longestRun = 256;

/// A driver may inline a function that asks for an id, and a pragma holds only where it stands.
bool tiesToItsFunction(const clang::Stmt* node) {
    if (const auto* binary = dyn_cast<clang::BinaryOperator>(node);
        binary != nullptr && binary->hasStoredFPFeatures()) {
        return true;
    }
    if (isa<clang::CallExpr>(node)) {
        const Builtin builtin = builtinOf(node);
        const bool isPlain = builtin.kind == BuiltinKind::Pure || builtin.kind == BuiltinKind::VectorLoad ||
                             builtin.kind == BuiltinKind::VectorStore;
        return !isPlain || builtin.name.starts_with("get_");
    }
    const clang::Expr* changed = changedPlace(node);
    return (changed != nullptr && holdsPointer(changed->getType())) ||
           isa<clang::StmtExpr, clang::CompoundLiteralExpr, clang::StringLiteral, clang::PredefinedExpr>(node);
}

using Mentions = std::unordered_map<std::string_view, unsigned>;

Mentions mentionsIn(std::span<const Word> words) {
    Mentions mentions;
    for (const Word& word : words) {
        mentions[word.text] += word.kind == Word::Kind::Name ? 1 : 0;
    }
    return mentions;
}

struct RunFunction {
    std::string parameters;
    std::string arguments;
    std::string locals;
    std::string body;
};

/// Empty when the run names something that cannot be passed.
std::optional<RunFunction> functionOfRun(std::string_view text, const OutlinedPiece& users,
                                         const std::set<std::string, std::less<>>& localNames,
                                         const OutlinedVariables& own, const Mentions& everywhere) {
    const std::vector<Word> words = splitIntoWords(text);
    const Mentions inRun = mentionsIn(words);
    RunFunction function;
    std::set<std::string_view> seen;
    for (const Word& word : words) {
        const OutlinedVariable* variable =
            word.kind == Word::Kind::Name ? findVariable(users, own, word.text) : nullptr;
        if (variable == nullptr) {
            if (word.kind == Word::Kind::Name && isLocalName(word, localNames)) {
                return std::nullopt;
            }
            function.body += word.text;
            continue;
        }
        const std::string name(word.text);
        const bool isUsers = users.variables.contains(name);
        // The declaration is one mention.
        const bool isOnlyHere = variable->isTemporary && everywhere.at(word.text) == inRun.at(word.text) + 1;
        if (variable->declaration.empty() || (!isUsers && !isOnlyHere && (word.isAssigned || variable->isTemporary))) {
            return std::nullopt;
        }
        function.body += variable->isAddress ? "(*" + name + ")" : name;
        if (!seen.insert(word.text).second) {
            continue;
        }
        if (isOnlyHere) {
            function.locals += declarationOf(*variable, name) + ";\n";
        } else {
            function.parameters += ", " + declarationOf(*variable, name);
            function.arguments += fmt::format(", {}{}{}", variable->cast, variable->isAddress ? "&" : "", name);
        }
    }
    return function;
}

/// Leaves out the lines that declare the temporaries which have moved.
std::string withoutUnusedTemporaries(std::string_view text, const OutlinedVariables& own) {
    const Mentions mentions = mentionsIn(splitIntoWords(text));
    std::string kept;
    for (std::size_t start = 0, end = 0; start < text.size(); start = end) {
        end = std::min(text.find('\n', start), text.size() - 1) + 1;
        const std::string_view line = text.substr(start, end - start);
        const bool isUnused = line.ends_with(";\n") && line.find('(') == std::string_view::npos &&
                              std::ranges::any_of(splitIntoWords(line), [&](const Word& word) {
                                  const auto found = own.find(word.text);
                                  return found != own.end() && found->second.isTemporary && mentions.at(word.text) == 1;
                              });
        kept += isUnused ? "" : line;
    }
    return kept;
}

std::string runMarker(std::size_t run, std::string_view part) {
    return fmt::format("/*run{}_{}*/", run, part);
}

}  // namespace

bool StatementRuns::addVariables(const clang::Stmt* statement, OutlinedVariables& variables) const {
    if (!isa<clang::Expr>(statement) || anyNode(statement, tiesToItsFunction)) {
        return false;
    }
    forEachNode(statement, [&](const clang::Stmt* node) {
        const auto* variable = isa<clang::DeclRefExpr>(node) ? namedVariable(cast<clang::Expr>(node)) : nullptr;
        if (variable != nullptr && !variable->isFileVarDecl()) {
            const bool isByValue = variable->getType()->isPointerType() && rewriter_.code.isPlainVariable(variable);
            variables.try_emplace(rewriter_.text.nameOf(variable), rewriter_.outliner.passed(variable, isByValue));
        }
    });
    return true;
}

std::string StatementRuns::mark(const std::string& text, OutlinedVariables variables) {
    const std::size_t run = runs_.size();
    runs_.push_back({std::move(variables), rewriter_.outliner.localNames()});
    rewriter_.helpers += runMarker(run, "definition");
    return runMarker(run, "start") + text + runMarker(run, "end");
}

std::string StatementRuns::join(std::span<const Rewritten> statements, const std::string& spacer) {
    const bool isWanted = rewriter_.outliner.isOn() && !rewriter_.scope.isPredicated &&
                          rewriter_.plan.weight.checks >= fewestChecksForRuns;
    std::string joined;
    for (std::size_t next = 0; next < statements.size();) {
        OutlinedVariables variables;
        std::string text;
        std::size_t length = 0;
        while (isWanted && next < statements.size() && length < longestRun &&
               addVariables(statements[next].first, variables)) {
            text += statements[next++].second;
            ++length;
        }
        joined += length >= shortestRun ? spacer + mark(text, std::move(variables)) : text;
        joined += length == 0 ? statements[next++].second : "";
    }
    return joined;
}

std::string StatementRuns::finish(const std::string& functions, const OutlinedVariables& own) const {
    if (runs_.empty()) {
        return functions;
    }
    const Mentions everywhere = mentionsIn(splitIntoWords(functions));
    std::string text = functions;
    std::vector<std::string> definitions(runs_.size());
    for (std::size_t run = 0; run < runs_.size(); ++run) {
        const std::size_t start = text.find(runMarker(run, "start"));
        const std::size_t length = text.find(runMarker(run, "end"), start) - start;
        const auto function = start == std::string::npos
                                  ? std::nullopt
                                  : functionOfRun(text.substr(start, length), {.variables = runs_[run].variables},
                                                  runs_[run].localNames, own, everywhere);
        if (function) {
            text.replace(start, length, fmt::format("clc_run{}(clc{});\n", run, function->arguments));
            definitions[run] = fmt::format("CLC_UNOPTIMISED void clc_run{}(CLC_STATE{})\n{{\n{}{}}}\n", run,
                                           function->parameters, function->locals, function->body);
        }
    }
    text = withoutUnusedTemporaries(text, own);
    for (std::size_t run = 0; run < runs_.size(); ++run) {
        text.insert(text.find(runMarker(run, "definition")), definitions[run]);
    }
    return text;
}

}  // namespace clcheck
