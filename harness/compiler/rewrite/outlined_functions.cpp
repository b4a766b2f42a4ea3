#include "compiler/rewrite/outlined_functions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <unordered_map>

namespace clcheck {
namespace {

constexpr std::string_view placeholderStem = "clc_piece";

/// A piece as a function, with `#` for each integer, and what its call passes and fetches.
struct PieceShape {
    std::string parameters;
    std::string body;
    std::string arguments;
    std::string fetches;
    std::vector<long> integers;
};

/// The pieces that share a function.
struct SharedFunction {
    std::string name;
    std::vector<const PieceShape*> members;
    std::vector<std::size_t> passedIntegers;
};

class PieceCaller {
public:
    PieceCaller(std::span<const OutlinedPiece> pieces, const OutlinedVariables& own, std::string& stateFields)
        : pieces_(pieces), own_(own), stateFields_(stateFields) {}

    std::string rewrite(const std::string& functions) {
        const std::vector<Word> words = splitIntoWords(functions);
        countMentions(words);
        std::vector<PieceShape> shapes;
        shapes.reserve(pieces_.size());
        std::unordered_map<std::string, SharedFunction> shared;
        std::vector<SharedFunction*> functionOf;
        for (const OutlinedPiece& piece : pieces_) {
            const PieceShape& shape = shapes.emplace_back(shapeOf(piece));
            functionOf.push_back(&shared[piece.resultType + shape.parameters + shape.body]);
            functionOf.back()->members.push_back(&shape);
        }
        std::string text;
        for (std::size_t index = 0; index < pieces_.size(); ++index) {
            if (functionOf[index]->name.empty()) {
                functionOf[index]->name = fmt::format("clc_access{}", index);
                text += definitionOf(*functionOf[index], pieces_[index].resultType);
            }
        }
        for (const Word& word : words) {
            if (word.kind == Word::Kind::Name && word.text.starts_with(placeholderStem)) {
                const std::size_t index = std::stoul(std::string(word.text.substr(placeholderStem.size())));
                text += callOf(pieces_[index], shapes[index], *functionOf[index]);
                continue;
            }
            text += withStartValue(word.text);
        }
        return text;
    }

private:
    /// Passing a variable that was never set is undefined, even if the function does not look at it. So the declaration
    /// of one that is passed gets a value where it ends.
    std::string withStartValue(std::string_view word) {
        std::string text(word);
        if (passedTemporaries_.erase(word) != 0) {
            declaring_ = &own_.find(word)->second;
        } else if (const std::size_t end = word.find_first_of("=;"); declaring_ != nullptr && end < word.size()) {
            text.insert(end, word[end] == '=' ? "" : (declaring_->isRecord ? " = {0}" : " = 0"));
            declaring_ = nullptr;
        }
        return text;
    }

    /// In how many pieces, and how often outside them, each variable is named.
    void countMentions(const std::vector<Word>& outside) {
        for (const Word& word : outside) {
            mentions_[word.text] += word.kind == Word::Kind::Name ? 1 : 0;
        }
        for (const OutlinedPiece& piece : pieces_) {
            std::set<std::string_view> names;
            for (const Word& word : splitIntoWords(piece.text)) {
                if (word.kind == Word::Kind::Name && names.insert(word.text).second) {
                    ++mentions_[word.text];
                }
            }
        }
    }

    PieceShape shapeOf(const OutlinedPiece& piece) {
        const std::vector<Word> words = splitIntoWords(piece.text);
        PieceShape shape;
        std::map<std::string_view, std::string> renamed;
        std::string locals;
        std::string expression;
        std::string handOver;
        for (const Word& word : words) {
            const OutlinedVariable* variable =
                word.kind == Word::Kind::Name ? findVariable(piece, own_, word.text) : nullptr;
            if (word.kind == Word::Kind::Integer) {
                shape.integers.push_back(std::stol(std::string(word.text)));
                expression += '#';
            } else if (variable == nullptr) {
                expression += word.text == "clc_require" ? "clc_require_in_place" : word.text;
            } else {
                const std::string name =
                    renamed.try_emplace(word.text, fmt::format("clc_v{}", renamed.size())).first->second;
                expression += variable->isAddress ? "(*" + name + ")" : name;
            }
        }
        // In the order of their new names, which like pieces share.
        std::map<std::string, std::string_view> originals;
        for (const auto& [original, name] : renamed) {
            originals[name] = original;
        }
        for (const auto& [name, original] : originals) {
            const OutlinedVariable& variable = *findVariable(piece, own_, original);
            // The declaration is one mention.
            if (variable.isTemporary && mentions_[original] <= 2) {
                locals += declarationOf(variable, name) + ";\n";
                continue;
            }
            shape.parameters +=
                ", " + (variable.isArray ? "__private " : std::string()) + declarationOf(variable, name);
            shape.arguments += fmt::format(", {}{}{}", variable.cast, variable.isAddress ? "&" : "", original);
            if (variable.isTemporary && !variable.isArray) {
                passedTemporaries_.insert(original);
            }
            const auto sets = [wanted = original](const Word& word) { return word.isAssigned && word.text == wanted; };
            if (variable.isTemporary && std::ranges::any_of(words, sets)) {
                const std::string field = fieldFor(variable, name);
                handOver += fmt::format("clc->{} = {};\n", field, name);
                shape.fetches += fmt::format(", {} = clc->{}", original, field);
            }
        }
        shape.body = piece.resultType == "void" ? fmt::format("{}{};\n{}", locals, expression, handOver)
                                                : fmt::format("{}const {} clc_result = {};\n{}return clc_result;\n",
                                                              locals, piece.resultType, expression, handOver);
        return shape;
    }

    std::string fieldFor(const OutlinedVariable& variable, const std::string& name) {
        const auto [field, isNew] =
            fields_.try_emplace(declarationOf(variable, name), fmt::format("handed{}", fields_.size()));
        stateFields_ += isNew ? " " + declarationOf(variable, field->second) + ";" : "";
        return field->second;
    }

    /// An integer that is the same in all calls stays, and one that keeps its distance to another is not passed.
    static std::string integerIn(SharedFunction& function, std::size_t position) {
        const auto& first = function.members.front()->integers;
        const auto holdsForAll = [&](const auto& holds) {
            return std::ranges::all_of(function.members, [&](const auto* shape) { return holds(shape->integers); });
        };
        if (holdsForAll([&](const auto& integers) { return integers[position] == first[position]; })) {
            return std::to_string(first[position]);
        }
        for (const std::size_t passed : function.passedIntegers) {
            const long distance = first[position] - first[passed];
            if (holdsForAll([&](const auto& integers) { return integers[position] - integers[passed] == distance; })) {
                return fmt::format("(clc_k{} + {})", passed, distance);
            }
        }
        function.passedIntegers.push_back(position);
        return fmt::format("clc_k{}", position);
    }

    static std::string definitionOf(SharedFunction& function, const std::string& resultType) {
        const PieceShape& shape = *function.members.front();
        std::string body;
        std::size_t position = 0;
        for (const char letter : shape.body) {
            body += letter == '#' ? integerIn(function, position++) : std::string(1, letter);
        }
        std::string parameters = shape.parameters;
        for (const std::size_t passed : function.passedIntegers) {
            parameters += fmt::format(", int clc_k{}", passed);
        }
        return fmt::format("CLC_APART {} {}(CLC_STATE{})\n{{\n{}}}\n", resultType, function.name, parameters, body);
    }

    static std::string callOf(const OutlinedPiece& piece, const PieceShape& shape, const SharedFunction& function) {
        std::string call = function.name + "(clc" + shape.arguments;
        for (const std::size_t passed : function.passedIntegers) {
            call += fmt::format(", {}", shape.integers[passed]);
        }
        call += ")";
        if (shape.fetches.empty()) {
            return call;
        }
        return piece.result.empty() ? fmt::format("({}{}, (void)0)", call, shape.fetches)
                                    : fmt::format("({0} = {1}{2}, {0})", piece.result, call, shape.fetches);
    }

    std::span<const OutlinedPiece> pieces_;
    const OutlinedVariables& own_;
    std::string& stateFields_;
    std::unordered_map<std::string_view, unsigned> mentions_;
    std::set<std::string_view> passedTemporaries_;
    const OutlinedVariable* declaring_ = nullptr;
    std::map<std::string, std::string> fields_;
};

}  // namespace

std::string declarationOf(const OutlinedVariable& variable, const std::string& name) {
    std::string text = variable.declaration;
    return text.replace(text.find('@'), 1, name);
}

bool isLocalName(const Word& word, const std::set<std::string, std::less<>>& usersNames) {
    const bool isOurVariable = word.text.starts_with("clc_") && !word.isCalled && !word.text.starts_with("clc_taint");
    return isOurVariable || usersNames.contains(word.text);
}

const OutlinedVariable* findVariable(const OutlinedPiece& piece, const OutlinedVariables& own, std::string_view name) {
    for (const OutlinedVariables* variables : {&piece.variables, &own}) {
        if (const auto found = variables->find(name); found != variables->end()) {
            return &found->second;
        }
    }
    return nullptr;
}

bool setsVariable(const std::string& text) {
    return std::ranges::any_of(splitIntoWords(text),
                               [](const Word& word) { return word.kind == Word::Kind::Name && word.isAssigned; });
}

std::string placeholderOf(std::size_t piece) {
    return fmt::format("{}{}", placeholderStem, piece);
}

std::string callOutlinedFunctions(const std::string& functions, std::span<const OutlinedPiece> pieces,
                                  const OutlinedVariables& own, std::string& stateFields) {
    return PieceCaller(pieces, own, stateFields).rewrite(functions);
}

}  // namespace clcheck
