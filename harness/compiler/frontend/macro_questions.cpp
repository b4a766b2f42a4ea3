#include "compiler/frontend/macro_questions.hpp"

#include <clang/Lex/Lexer.h>

#include "compiler/frontend/driver_macros.hpp"

namespace clcheck {
namespace {

/// The names in a text's directives, whether or not they are skipped.
struct DirectiveNames {
    std::vector<std::string> tested;
    std::multimap<std::string, std::string> inDefinitionOf;

    void read(const std::string& text, const clang::LangOptions& language) {
        clang::Lexer lexer({}, language, text.data(), text.data(), text.data() + text.size());
        std::vector<std::string> names;
        bool inDirective = false;
        for (clang::Token token{}; token.isNot(clang::tok::eof);) {
            lexer.LexFromRawLexer(token);
            if (token.isAtStartOfLine() || token.is(clang::tok::eof)) {
                add(std::exchange(names, {}));
                inDirective = token.is(clang::tok::hash);
            } else if (inDirective && token.is(clang::tok::raw_identifier) && !token.needsCleaning()) {
                names.push_back(token.getRawIdentifier().str());
            }
        }
    }

    void add(const std::vector<std::string>& directive) {
        for (std::size_t index = 1; index < directive.size(); ++index) {
            const bool isArgument = index > 1 && isFeatureTest(directive[index - 1]) && directive[index] != "defined";
            const std::string name =
                isArgument ? directive[index - 1] + "(" + directive[index] + ")" : directive[index];
            if (directive[0].starts_with("if") || directive[0].starts_with("elif")) {
                tested.push_back(name);
            } else if (directive[0] == "define" && index > 1) {
                inDefinitionOf.emplace(directive[1], name);
            }
        }
    }
};

}  // namespace

MacroQuestions::MacroQuestions(clang::Preprocessor& preprocessor, const DriverMacros& known,
                               std::set<std::string> defined)
    : preprocessor_(preprocessor), known_(known), usersOwn_(std::move(defined)) {
    // No callback tells of a name in a condition that is no macro.
    preprocessor.setPreprocessToken(true);
    preprocessor.setTokenWatcher([this](const clang::Token& token) { watch(token); });
}

bool MacroQuestions::isOpen(const std::string& question) const {
    // What depends on the place in the text, or on the files, is Clang's to say.
    const clang::MacroInfo* macro = preprocessor_.getMacroInfo(preprocessor_.getIdentifierInfo(question));
    const bool isOwn = (macro != nullptr && macro->isBuiltinMacro()) || question == "defined" ||
                       question.starts_with("__VA_") || question.starts_with("__clcheck");
    return !isOwn && !known_.knows(question) && !usersOwn_.contains(question);
}

void MacroQuestions::watch(const clang::Token& token) {
    if (!inUserText_ || token.isAnnotation() || token.is(clang::tok::raw_identifier) ||
        token.getIdentifierInfo() == nullptr) {
        return;
    }
    if (const auto test = unansweredTest(token.getIdentifierInfo()->getName())) {
        needed_.insert(*test);
    } else if (preprocessor_.isParsingIfOrElifDirective()) {
        noteTested(token);
    }
}

void MacroQuestions::MacroExpands(const clang::Token& name, const clang::MacroDefinition& definition,
                                  clang::SourceRange /*range*/, const clang::MacroArgs* /*arguments*/) {
    const llvm::StringRef spelling = name.getIdentifierInfo()->getName();
    const clang::SourceLocation where = definition.getMacroInfo()->getDefinitionLoc();
    const bool isCompilers = where.isValid() && preprocessor_.getSourceManager().isWrittenInBuiltinFile(where);
    if (inUserText_ && (spelling == "__FILE__" || spelling == "__BASE_FILE__" || spelling == "__FILE_NAME__")) {
        needed_.insert("__FILE__");
    } else if (isCompilers || preprocessor_.isParsingIfOrElifDirective()) {
        noteTested(name);
    }
}

void MacroQuestions::settle(const clang::Token& name) {
    if (inUserText_) {
        usersOwn_.insert(name.getIdentifierInfo()->getName().str());
    }
}

void MacroQuestions::noteTested(const clang::Token& name) {
    if (const std::string spelling = name.getIdentifierInfo()->getName().str(); inUserText_ && isOpen(spelling)) {
        needed_.insert(spelling);
    }
}

std::set<std::string> MacroQuestions::open(const std::map<std::string, std::string>& texts) const {
    std::set<std::string> questions = needed_;
    std::erase_if(questions, [&](const std::string& question) { return known_.knows(question); });
    if (questions.empty()) {
        return {};
    }
    DirectiveNames names;
    for (const auto& [path, text] : texts) {
        names.read(text, preprocessor_.getLangOpts());
    }
    for (std::set<std::string> seen; !names.tested.empty();) {
        const std::string name = names.tested.back();
        names.tested.pop_back();
        if (!seen.insert(name).second) {
            continue;
        }
        if (isOpen(name)) {
            questions.insert(name);
        }
        for (auto [use, end] = names.inDefinitionOf.equal_range(name); use != end; ++use) {
            names.tested.push_back(use->second);
        }
    }
    return questions;
}

}  // namespace clcheck
