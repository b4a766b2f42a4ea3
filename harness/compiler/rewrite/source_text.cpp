#include "compiler/rewrite/source_text.hpp"

#include <algorithm>

namespace clcheck {
namespace {

std::string safeName(std::string_view name) {
    const bool collides = name == "clc" || name.starts_with("clc_") || name.starts_with("CLC_");
    return (collides ? "clc_user_" : "") + std::string(name);
}

}  // namespace

SourceText::SourceText(const SyntaxTree& tree) : tree_(tree) {
    for (const auto& token : tree.source().tokens) {
        const std::string_view spelling = tree.source().spelling(token);
        const std::string replacement = spelling == "event_t" ? "int" : safeName(spelling);
        if (replacement != spelling) {
            standing_[token.offset] = {{token.offset, token.offset + token.length}, replacement};
        }
    }
    tagUnnamedRecords(tree.context().getTranslationUnitDecl());
}

void SourceText::tagUnnamedRecords(const clang::DeclContext* scope) {
    for (const clang::Decl* declaration : scope->decls()) {
        const auto* record = dyn_cast<clang::RecordDecl>(declaration);
        if (record != nullptr && record->getName().empty() && !record->isAnonymousStructOrUnion() &&
            tree_.isUsers(record->getLocation())) {
            const Span brace = tree_.span(record->getBraceRange().getBegin());
            const std::string tag = fmt::format("clc_tag{}", tags_.size());
            tags_[record] = tag;
            standing_[brace.begin] = {brace, " " + tag + " {"};
        }
        if (const auto* inner = dyn_cast<clang::DeclContext>(declaration)) {
            tagUnnamedRecords(inner);
        }
    }
}

std::string SourceText::plain(Span span) const {
    std::string text;
    for (auto edit = standing_.lower_bound(span.begin); edit != standing_.end() && edit->first < span.end; ++edit) {
        text += tree_.text(Span{span.begin, edit->first}) + edit->second.replacement;
        span.begin = edit->second.span.end;
    }
    return text + tree_.text(span);
}

std::string SourceText::of(Span span, std::vector<Edit> edits) const {
    std::ranges::stable_sort(edits, {}, [](const Edit& edit) { return edit.span.begin; });
    std::string text;
    for (const Edit& edit : edits) {
        // A range designator names one initialiser several times.
        if (edit.span.begin >= span.begin && edit.span.end <= span.end) {
            text += plain({span.begin, edit.span.begin}) + " " + edit.replacement;
            span.begin = edit.span.end;
        }
    }
    return text + plain(span);
}

std::string SourceText::nameOf(const clang::NamedDecl* declaration) const {
    const auto tag = tags_.find(declaration);
    return tag != tags_.end() ? tag->second : safeName(declaration->getName());
}

std::string SourceText::pragmasIn(Span span) const {
    const std::string_view text = std::string_view(tree_.source().text).substr(0, span.end);
    std::string pragmas;
    for (auto at = text.find("\n#pragma", span.begin); at != std::string::npos; at = text.find("\n#pragma", at + 1)) {
        pragmas += std::string(text.substr(at, text.find('\n', at + 1) - at)) + "\n";
    }
    return pragmas;
}

std::size_t SourceText::tokenIndex(clang::SourceLocation where) const {
    return static_cast<std::size_t>(&tree_.source().tokenAt(tree_.span(where).begin) - tree_.source().tokens.data());
}

unsigned SourceText::endOfDeclarator(const clang::VarDecl* variable) const {
    const FlatSource& source = tree_.source();
    int depth = 0;
    for (std::size_t index = tokenIndex(variable->getLocation());; ++index) {
        const std::string_view token = source.spelling(source.tokens.at(index));
        if (depth == 0 && (token == "=" || token == "," || token == ";")) {
            return source.tokens[index].offset;
        }
        // The name may itself stand in parentheses.
        depth = std::max(0, depth + (token == "(" || token == "[" ? 1 : 0) - (token == ")" || token == "]" ? 1 : 0));
    }
}

Span SourceText::spanOfDefinition(const clang::FunctionDecl* function) const {
    const FlatSource& source = tree_.source();
    std::size_t first = tokenIndex(function->getLocation());
    while (first > 0 && source.spelling(source.tokens[first - 1]) != ";" &&
           source.spelling(source.tokens[first - 1]) != "}") {
        --first;
    }
    return {source.tokens[first].offset, tree_.span(function->getBody()).end};
}

}  // namespace clcheck
