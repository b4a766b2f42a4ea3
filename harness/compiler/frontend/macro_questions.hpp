#pragma once

#include <clang/Lex/PPCallbacks.h>
#include <clang/Lex/Preprocessor.h>

#include <set>

#include "core/protocol/request.hpp"

namespace clcheck {

/// Gathers the names that decide what the user's text means, and that neither it nor the known macros settle.
class MacroQuestions : public clang::PPCallbacks {
public:
    /// `defined` names the macros of the user's options.
    MacroQuestions(clang::Preprocessor& preprocessor, const DriverMacros& known, std::set<std::string> defined);

    /// Clang's header has ended.
    void startUserText() { inUserText_ = true; }
    /// Empty when all is settled. Else it also has what `texts` may test in branches that were skipped, since a
    /// further question costs nothing and a further round costs a build.
    [[nodiscard]] std::set<std::string> open(const std::map<std::string, std::string>& texts) const;

    void MacroExpands(const clang::Token& name, const clang::MacroDefinition& definition, clang::SourceRange /*range*/,
                      const clang::MacroArgs* /*arguments*/) override;
    void MacroDefined(const clang::Token& name, const clang::MacroDirective* /*directive*/) override { settle(name); }
    void MacroUndefined(const clang::Token& name, const clang::MacroDefinition& /*definition*/,
                        const clang::MacroDirective* /*directive*/) override {
        settle(name);
    }
    void Defined(const clang::Token& name, const clang::MacroDefinition& /*definition*/,
                 clang::SourceRange /*range*/) override {
        noteTested(name);
    }
    void Ifdef(clang::SourceLocation /*where*/, const clang::Token& name,
               const clang::MacroDefinition& /*definition*/) override {
        noteTested(name);
    }
    void Ifndef(clang::SourceLocation /*where*/, const clang::Token& name,
                const clang::MacroDefinition& /*definition*/) override {
        noteTested(name);
    }
    void Elifdef(clang::SourceLocation /*where*/, const clang::Token& name,
                 const clang::MacroDefinition& /*definition*/) override {
        noteTested(name);
    }
    void Elifndef(clang::SourceLocation /*where*/, const clang::Token& name,
                  const clang::MacroDefinition& /*definition*/) override {
        noteTested(name);
    }
    using PPCallbacks::Elifdef;
    using PPCallbacks::Elifndef;

private:
    void watch(const clang::Token& token);
    void settle(const clang::Token& name);
    void noteTested(const clang::Token& name);
    [[nodiscard]] bool isOpen(const std::string& question) const;

    clang::Preprocessor& preprocessor_;
    const DriverMacros& known_;
    std::set<std::string> usersOwn_;
    std::set<std::string> needed_;
    bool inUserText_ = false;
};

}  // namespace clcheck
