// Macros leave no trace in the syntax tree, so what a kernel uses is found by following names through the text.

#include "compiler/edits/shared_code.hpp"

#include <algorithm>

namespace clcheck::edits {
namespace {

using Definitions = std::multimap<std::string, Extent>;

/// Without those in comments.
std::vector<std::string> wordsIn(std::string_view text) {
    const auto isLetter = [](char letter) {
        return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
    };
    std::vector<std::string> words;
    while (!text.empty()) {
        std::size_t length = std::ranges::find_if_not(text, isLetter) - text.begin();
        if (length > 0) {
            words.emplace_back(text.substr(0, length));
        } else if (text.starts_with("//") || text.starts_with("/*")) {
            length = text.find(text[1] == '/' ? "\n" : "*/", 2);
        }
        text.remove_prefix(std::clamp<std::size_t>(length, 1, text.size()));
    }
    return words;
}

void addMacros(const std::string& file, std::string_view text, Definitions& definitions) {
    for (std::size_t begin = text.find('#'); begin < text.size();) {
        std::size_t end = text.find('\n', begin);
        while (end < text.size() && (text.substr(0, end).ends_with('\\') || text.substr(0, end).ends_with("\\\r"))) {
            end = text.find('\n', end + 1);
        }
        end = std::min(end, text.size());
        if (const auto words = wordsIn(text.substr(begin, end - begin)); words.size() > 1 && words[0] == "define") {
            definitions.emplace(words[1], Extent{file, begin, end});
        }
        begin = text.find('#', end);
    }
}

Definitions definitionsIn(const Editor& editor) {
    Definitions definitions;
    for (const auto& [file, text] : editor.text.files()) {
        addMacros(file, text, definitions);
    }
    for (const clang::Decl* declaration : editor.tree.declarations()) {
        const auto* named = dyn_cast<clang::NamedDecl>(declaration);
        const MaybeExtent where = named == nullptr ? std::nullopt : editor.text.extent(named->getSourceRange());
        if (where) {
            definitions.emplace(named->getNameAsString(), *where);
        }
    }
    return definitions;
}

std::vector<Extent> codeUsedBy(const std::string& kernel, const Definitions& definitions, const UserText& text) {
    std::vector<Extent> used;
    std::set<std::string> seen{kernel};
    for (std::vector<std::string> open{kernel}; !open.empty();) {
        const auto [first, last] = definitions.equal_range(open.back());
        open.pop_back();
        for (auto definition = first; definition != last; ++definition) {
            used.push_back(definition->second);
            std::ranges::copy_if(wordsIn(text.of(definition->second)), std::back_inserter(open),
                                 [&](const std::string& word) { return seen.insert(word).second; });
        }
    }
    return used;
}

}  // namespace

void markSharedCode(const Editor& editor, std::vector<Candidate>& candidates) {
    const Definitions definitions = definitionsIn(editor);
    for (const clang::Decl* declaration : editor.tree.declarations()) {
        const auto* kernel = dyn_cast<clang::FunctionDecl>(declaration);
        if (kernel == nullptr || !kernel->hasAttr<clang::OpenCLKernelAttr>() ||
            !kernel->doesThisDeclarationHaveABody() ||
            std::ranges::count(editor.request.launches, kernel->getName(), &fix::LaunchFacts::kernel) > 0) {
            continue;
        }
        const std::vector<Extent> used = codeUsedBy(kernel->getNameAsString(), definitions, editor.text);
        const auto isUsed = [&](const fix::TextEdit& edit) {
            return std::ranges::any_of(used, [&](const Extent& code) {
                return code.holds({edit.file, edit.offset, edit.end()});
            });
        };
        for (Candidate& candidate : candidates) {
            if (std::ranges::any_of(candidate.edits, isUsed)) {
                candidate.sharedWith.push_back(kernel->getNameAsString());
            }
        }
    }
}

}  // namespace clcheck::edits
