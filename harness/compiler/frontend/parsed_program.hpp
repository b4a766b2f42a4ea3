#pragma once

#include <functional>

#include "compiler/frontend/compiler_options.hpp"
#include "compiler/frontend/syntax_tree.hpp"
#include "core/protocol/checked_source.hpp"

namespace clcheck {

/// A request's units, preprocessed, joined and parsed.
class ParsedProgram {
public:
    explicit ParsedProgram(const InstrumentRequest& request);
    ParsedProgram(const ParsedProgram&) = delete;
    ParsedProgram& operator=(const ParsedProgram&) = delete;

    /// These two are as in InstrumentResponse. While there are questions, nothing else can be relied on.
    std::map<std::string, std::string> dependencies;
    std::map<unsigned, std::set<std::string>> macroQuestions;
    std::vector<Finding> errors;

    [[nodiscard]] const SyntaxTree& tree() const { return *tree_; }
    [[nodiscard]] const CompilerOptions& optionsAt(const clang::Decl* declaration) const;
    /// For the driver: what says which language all units are written in.
    [[nodiscard]] const std::string& languageForDriver() const { return languageForDriver_; }
    /// Parses another text in the same language.
    void withTreeOf(const std::string& text, const std::function<void(const SyntaxTree&)>& use) const;

private:
    void parse(const std::vector<std::string>& language, const DriverMacros& macros);
    void askAboutUndeclaredNames(const DeviceTraits& device);
    void declareForeignFunctions(unsigned unit, const DriverMacros& macros);

    std::vector<std::string> language_;
    std::vector<CompilerOptions> options_;
    std::string languageForDriver_;
    FlatSource source_;
    std::unique_ptr<SyntaxTree> tree_;
};

}  // namespace clcheck
